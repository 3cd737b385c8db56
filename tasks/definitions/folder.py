"""A result of the definition flow: write it, and open it."""

import base64
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from ..cache import load
from ..publish.folder import write_manifest, write_table
from ..publish.result import Folder
from ..report.page import pack, write_page
from .read import pairs_across_papers

SHOWN_PAIRS = 20_000


class DefinitionResult(Folder):
    KIND = "definitions"

    @cached_property
    def candidates(self) -> pl.DataFrame:
        return self.table("candidates")

    @cached_property
    def concepts(self) -> pl.DataFrame:
        """Empty for the published method, which does not judge."""
        return self.table("concepts")


def by_id(pairs: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    return pairs.select(*(table["id"].gather(pairs[side]).alias(f"id_{side}") for side in "ab"), "score", "equivalent")


def write_definitions(folder: Path, tables: dict[str, Path], run: dict[str, Any]) -> None:
    """`tables` has definitions, candidates and concepts and, after tuning, the comparison."""
    for name, path in tables.items():
        write_table(folder, name, path, run["settings"]["csv"])
    definitions, candidates, concepts = (load(tables[name]) for name in ("definitions", "candidates", "concepts"))
    counts = {"definitions": len(definitions), "papers": definitions["paper"].n_unique()}
    counts |= {"pairs": pairs_across_papers(definitions), "candidates": len(candidates)}
    plot = None
    if "cluster" in definitions.columns:
        from .plot import draw

        draw(definitions, run["settings"]["test_paper"] or definitions["paper"][0], folder / "umap.png")
        plot = base64.b64encode((folder / "umap.png").read_bytes()).decode()
    else:
        counts |= {
            "equivalent_pairs": int(candidates["equivalent"].sum()),
            "shared_concepts": concepts.filter(pl.col("papers") > 1)["concept_id"].n_unique(),
        }
    manifest = {"kind": DefinitionResult.KIND, "counts": counts, **run}
    packed = pack(
        definitions=definitions.select("id", "paper", "symbol", "definition", "unit"),
        candidates=candidates.head(SHOWN_PAIRS),
        concepts=concepts.select("concept_id", "name", "papers", "id"),
        **({"comparison": load(tables["comparison"])} if "comparison" in tables else {}),
    )
    write_page(folder / "report.html", "definitions", packed, manifest, plot=plot)
    write_manifest(folder, manifest)
