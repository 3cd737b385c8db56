"""A KB on disk: kb.json, entities.parquet and aliases.parquet.

Aliases are stored as they were written, so that a KB outlives any change in how names are normalised.
"""

from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from ..cache import Cache, load
from ..errors import refusal
from ..files import digest, file_digest, read_manifest, replacing_folder, write_json
from ..job import Model, Pinned
from ..spelling.forms import forms

FORMAT = 1
MANIFEST = "kb.json"
TEXTS = pl.List(pl.String)
ENTITIES = pl.Schema(
    {"entity": pl.UInt32, "name": pl.String, "type": pl.String, "external_id": pl.String}
    | {"urls": TEXTS, "developers": TEXTS}
)
# An alias with no `mentions` is only listed in a registry.
# `stated`: given in a relation of a mention, and not itself a mention.
ALIASES = pl.Schema(
    {"entity": pl.UInt32, "spelling": pl.String, "mentions": pl.UInt32, "documents": pl.UInt32, "stated": pl.Boolean}
)
CENTROIDS = {"evidence": "centroid", "paper": "paper_centroid"}


class KB(NamedTuple):
    """`entity` is the row number in `entities`. The aliases carry their forms; the centroids stay on disk."""

    entities: pl.DataFrame
    aliases: pl.DataFrame


def write_kb(
    folder: Path, entities: pl.DataFrame, aliases: pl.DataFrame, model: tuple[str, str], sources: list[str]
) -> None:
    """`model` is its name and the digest of its weights."""
    with replacing_folder(folder, MANIFEST) as scratch:
        entities.select(*ENTITIES, *CENTROIDS.values()).write_parquet(scratch / "entities.parquet", compression="lz4")
        aliases.select(*ALIASES).sort("entity", "spelling").write_parquet(scratch / "aliases.parquet")
        files = {path.name: file_digest(path) for path in sorted(scratch.iterdir())}
        about = {"model": model[0], "model_weights": model[1], "entities": len(entities), "sources": sources}
        write_json(scratch / MANIFEST, {"format_version": FORMAT, **about, "files": files})


def describe(folder: Path) -> dict[str, Any]:
    if not folder.exists():
        raise refusal(folder, "no such KB")
    manifest = read_manifest(folder / MANIFEST, "KB", FORMAT)
    if not {"files", "model", "model_weights", "sources"} <= set(manifest):
        raise refusal(folder / MANIFEST, "damaged, or not part of a sameware KB")
    return manifest


def pin(folder: Path) -> Pinned:
    """Check that the KB is whole."""
    files = describe(folder)["files"]
    for name in ("entities.parquet", "aliases.parquet"):
        if not (folder / name).is_file() or file_digest(folder / name) != files.get(name):
            raise refusal(folder / name, "missing or damaged; build the KB again")
    return Pinned(folder.resolve(), digest(files))


def check_model(folder: Path, model: Model) -> None:
    manifest = describe(folder)
    if manifest["model_weights"] != model.weights:
        made = manifest["model"]
        cause = f"the KB was made with the model {made}, and this run uses {model.name}, whose weights differ"
        raise refusal(folder / MANIFEST, f"{cause}; use that model (--model) or build the KB again")


def empty_kb() -> KB:
    return KB(ENTITIES.to_frame(), _with_forms(ALIASES.to_frame()))


def open_kb(kb: Pinned | None, cache: Cache) -> KB:
    if kb is None:
        return empty_kb()
    aliases = cache.table(("aliases", kb.digest), lambda: _with_forms(load(kb.path / "aliases.parquet")))
    return KB(load(kb.path / "entities.parquet", *ENTITIES), load(aliases))


def centroids(kb: Pinned | None, method: str) -> pl.Series | None:
    found = load(kb.path / "entities.parquet", CENTROIDS[method]).to_series() if kb else None
    return found if found is not None and len(found) else None


def _with_forms(aliases: pl.DataFrame) -> pl.DataFrame:
    return aliases.join(forms(aliases["spelling"]), on="spelling", maintain_order="left")
