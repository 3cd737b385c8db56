"""How a filter or a judge did, over pairs from different papers."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..errors import refusal
from ..evaluate.metrics import Score
from ..ingest.labels import read_pairs
from .read import wording

# For each paper, of the pairs that it is part of: all, the equivalent, the reworded equivalent, all reworded.
Tally = NDArray[np.int64]
ALL, EQUIVALENT, REWORDED, DIFFERING = range(4)


class Truth(NamedTuple):
    paper: NDArray[np.int64]  # of each definition
    wording: NDArray[np.int64]
    pairs: pl.DataFrame  # a, b, same
    complete: bool  # whether a pair that is not listed is non-equivalent, or unlabelled

    def tally(self, pairs: pl.DataFrame) -> Tally:
        """Of these pairs, as far as they are labelled."""
        how = "left" if self.complete else "inner"
        known = pairs.select("a", "b").join(self.pairs, on=["a", "b"], how=how)
        a, b, same = known["a"].to_numpy(), known["b"].to_numpy(), known["same"].fill_null(False).to_numpy()
        differ, count = self.wording[a] != self.wording[b], self.paper.max() + 1
        kinds = (np.ones(len(a)), same, same & differ, differ)
        return np.array(
            [sum(np.bincount(self.paper[end], kind, count) for end in (a, b)) for kind in kinds], np.int64
        ).T

    def totals(self) -> Tally:
        totals = self.tally(self.pairs)
        if self.complete:
            sizes = np.bincount(self.paper)
            totals[:, ALL] = sizes * (len(self.paper) - sizes)
        return totals


def truth_of(table: pl.DataFrame, pairs: Path | None, source: object) -> Truth:
    """From a file of labelled pairs, or else from the table's `concept` column, where a blank has no equivalent."""
    ranks = table.select(pl.col("paper").rank("dense") - 1, wording().rank("dense")).cast(pl.Int64)
    if pairs:
        listed = read_pairs(pairs, table["id"])
    else:
        concepts = table.select("concept").with_row_index("a")
        listed = (
            concepts.join(concepts.rename({"a": "b"}), on="concept")
            .filter(pl.col("a") < pl.col("b"))
            .with_columns(same=True)
        )
    listed = listed.select("same", a=pl.min_horizontal("a", "b"), b=pl.max_horizontal("a", "b")).unique()
    listed = listed.filter(ranks["paper"].gather(listed["a"]) != ranks["paper"].gather(listed["b"]))
    if listed.select("a", "b").is_duplicated().any():
        raise refusal(pairs, "labels one pair as both same and different")
    if not listed["same"].any():
        raise refusal(
            pairs or source,
            "no equivalent pair from different papers is labelled; give a concept column or labelled pairs",
        )
    return Truth(ranks["paper"].to_numpy(), ranks["wording"].to_numpy(), listed, bool(listed["same"].all()))


@dataclass(frozen=True)
class Figures:
    """A share is None where there is no pair to take it of."""

    pairs: int
    equivalent_pairs: int
    pairs_dropped: float | None
    equivalent_kept: float | None
    reworded_kept: float | None
    equivalent_class: Score
    non_equivalent_class: Score
    equivalent_class_where_texts_differ: Score

    @classmethod
    def of(cls, total: Tally, kept: Tally, judged: Tally) -> "Figures":
        """Each argument is one row of a tally."""
        (pairs, equivalent, reworded, _), said = map(int, total), list(map(int, judged))
        right_to_refuse = pairs - equivalent - (said[ALL] - said[EQUIVALENT])
        return cls(
            pairs,
            equivalent,
            1 - int(kept[ALL]) / pairs if pairs else None,
            int(kept[EQUIVALENT]) / equivalent if equivalent else None,
            int(kept[REWORDED]) / reworded if reworded else None,
            Score.of(said[EQUIVALENT], said[ALL], said[EQUIVALENT], equivalent),
            Score.of(right_to_refuse, pairs - said[ALL], right_to_refuse, pairs - equivalent),
            Score.of(said[REWORDED], said[DIFFERING], said[REWORDED], reworded),
        )


@dataclass(frozen=True)
class DefinitionEvaluation:
    pooled: Figures
    by_paper: dict[str, Figures]


def evaluate_candidates(table: pl.DataFrame, candidates: pl.DataFrame, truth: Truth) -> DefinitionEvaluation:
    """Where the method gives no verdict, a kept pair counts as judged equivalent."""
    ends = {
        side: candidates[f"id_{side}"].replace_strict(table["id"], range(len(table)), return_dtype=pl.UInt32)
        for side in "ab"
    }
    kept = pl.DataFrame(ends).cast(pl.UInt32)
    tallies = (truth.totals(), truth.tally(kept), truth.tally(kept.filter(candidates["equivalent"].fill_null(True))))
    by_paper = {paper: Figures.of(*rows) for paper, *rows in zip(table["paper"].unique().sort(), *tallies, strict=True)}
    return DefinitionEvaluation(Figures.of(*(tally.sum(axis=0) // 2 for tally in tallies)), by_paper)
