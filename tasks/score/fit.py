"""Fit the scorer to labelled pairs."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ..files import write_json
from ..frames import attach, commonest, flatten
from ..logistic import fit_logistic
from .scorer import FEATURES, MEANINGS, Scorer

# The pull of each coefficient towards where it started.
PENALTY = 0.1


class Truth(NamedTuple):
    cluster: pl.Series  # of each mention; null where unlabelled
    apart: pl.DataFrame | None = None  # clusters `a` and `b` that differ; None: all of them do


def label_pairs(pairs: pl.DataFrame, members: pl.DataFrame, truth: Truth) -> pl.DataFrame:
    """The pairs that the labels decide: `a`, `b`, `same`, and a column for each feature."""
    gold = commonest(members.with_columns(gold=truth.cluster), "unit", "gold")
    table = pairs.select("a", "b").with_row_index("pair")
    for side in "ab":
        table = table.join(gold.select(pl.col("unit").alias(side), pl.col("gold").alias(f"{side}_gold")), on=side)
    table = table.with_columns(same=pl.col("a_gold") == pl.col("b_gold"))
    if truth.apart is not None:
        apart = pl.concat([truth.apart.select(a_gold=x, b_gold=y) for x, y in ("ab", "ba")])
        table = pl.concat(
            [table.filter("same"), table.filter(~pl.col("same")).join(apart, on=apart.columns, how="semi")]
        )
    notes = flatten(pairs.select("evidence").with_row_index("pair"), "evidence").unnest("evidence")
    values = np.zeros((len(pairs), len(FEATURES)))
    values[notes["pair"].to_numpy(), notes["feature"].cast(pl.Enum(FEATURES)).to_physical().to_numpy()] = notes[
        "value"
    ].to_numpy()
    wide = pl.DataFrame(values, list(FEATURES), orient="row").with_row_index("pair")
    return attach(table.sort("pair"), "pair", wide).drop("pair")


def fit_scorer(examples: pl.DataFrame, start: Scorer | None = None) -> Scorer:
    """What the examples say nothing about stays as in `start`, or at zero."""
    signs = {feature: sign for feature, (sign, _) in MEANINGS.items()}
    return fit_logistic(examples, examples["same"], signs, PENALTY * (10 if start else 1), start)


def write_scorer(path: Path, scorer: Scorer, fitted_on: str) -> None:
    write_json(path, {"fitted_on": fitted_on, "coefficients": scorer})
