"""A result folder, opened."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import polars as pl

from ..cache import load
from ..errors import refusal
from ..files import read_manifest
from ..spelling.forms import key

FORMAT = 1
MANIFEST = "run.json"


class Folder:
    """A result folder, or a workspace's current one. Each table is read on first use."""

    KIND: ClassVar[str]

    def __init__(self, folder: str | Path) -> None:
        folder = Path(folder)
        if (folder / "sameware.toml").is_file():
            if not (folder / "current").exists():
                raise refusal(folder, "the workspace has no result yet; run `sameware update`")
            folder /= "current"
        self.folder = folder.resolve()
        self.run: dict[str, Any] = read_manifest(self.folder / MANIFEST, "result", FORMAT)
        if (kind := self.run.get("kind")) != self.KIND:
            raise refusal(folder, f"is a result of {kind}, and this needs one of {self.KIND}")

    def __repr__(self) -> str:
        counts = ", ".join(f"{count:,} {name}" for name, count in self.run["counts"].items())
        return f"<{type(self).__name__} in {self.folder}: {counts}>"

    def table(self, name: str, *columns: str) -> pl.DataFrame:
        path = self.folder / f"{name}.parquet"
        try:
            return load(path, *columns)
        except (OSError, pl.exceptions.PolarsError):
            raise refusal(path, "missing or damaged") from None


class Result(Folder):
    """The entities of a corpus."""

    KIND = "mentions"

    @cached_property
    def mentions(self) -> pl.DataFrame:
        return self.table("mentions")

    @cached_property
    def entities(self) -> pl.DataFrame:
        return self.table("entities")

    @cached_property
    def counts(self) -> pl.DataFrame:
        return self.table("counts")

    @cached_property
    def clusters(self) -> list[list[str]]:
        return json.loads((self.folder / "clusters.json").read_bytes())

    def find(self, name: str) -> pl.DataFrame:
        """The entities with this spelling, or with this id. A merged id gives its survivor."""
        by_name = self.table("names", "entity_id", "spelling").filter(key(pl.col("spelling")) == key(pl.lit(name)))
        by_id = self.table("ids", "entity_id", "merged_into").filter(entity_id=name)
        found = {*by_name["entity_id"], *by_id["entity_id"], *by_id["merged_into"]} - {None}
        return self.entities.filter(pl.col("entity_id").is_in(found))
