"""Fill a result folder."""

import shutil
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from ..cache import load
from ..files import write_json
from ..report.page import write_page
from ..score.scorer import MEANINGS, read_scorer
from ..sheets import write_csv
from .assemble import Tables
from .result import FORMAT, MANIFEST, Result

EXPORTED = ("mentions", "entities", "counts", "review")


def write_result(folder: Path, tables: Tables[Path], run: dict[str, Any]) -> None:
    for name, path in tables._asdict().items():
        if name not in ("totals", "report"):
            write_table(folder, name, path, run["settings"]["csv"] and name in EXPORTED)
    (folder / "clusters.json").write_bytes(orjson.dumps(clusters(load(tables.mentions, "mention_id", "entity_id"))))
    names = load(tables.names, "unit", "reason", "mentions")
    manifest = {
        "kind": Result.KIND,
        "counts": load(tables.totals).row(0, named=True),
        "links_by_proposer": _tally(
            names.unique("unit").filter(~pl.col("reason").is_in(["same name", "placeholder", "ignored"])), "reason"
        ),
        "mentions_by_reason": _tally(names, "reason", "mentions"),
        "changes": _tally(load(tables.changes, "change"), "change"),
        **run,
        "scorer": read_scorer(run["settings"]["scorer"]) if run["settings"]["method"] == "evidence" else None,
    }
    meanings = {feature: meaning for feature, (_, meaning) in MEANINGS.items()}
    write_page(folder / "report.html", "mentions", load(tables.report), manifest | {"meanings": meanings})
    write_manifest(folder, manifest)


def write_table(folder: Path, name: str, table: Path, csv: bool) -> None:
    shutil.copyfile(table, folder / f"{name}.parquet")
    if csv:
        write_csv(load(table), folder / f"{name}.csv")


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    """Last, since it lists the other files."""
    files = sorted(path.name for path in folder.iterdir())
    write_json(folder / MANIFEST, {"format_version": FORMAT, **manifest, "files": files})


def clusters(mentions: pl.DataFrame) -> list[list[str]]:
    """An ignored mention has no entity, and stands alone."""
    ordered = mentions.sort("entity_id", "mention_id", nulls_last=True)
    alone = pl.when(pl.col("entity_id").is_null()).then("mention_id").alias("alone")
    return ordered.group_by("entity_id", alone, maintain_order=True).agg("mention_id")["mention_id"].to_list()


def _tally(table: pl.DataFrame, by: str, weight: str | None = None) -> dict[str, int]:
    counted = table.group_by(by).agg(n=pl.col(weight).sum() if weight else pl.len())
    return dict(counted.sort("n", by, descending=[True, False]).rows())
