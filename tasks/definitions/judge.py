"""The default method: score the pool in two stages, keep the best pairs, and judge them."""

import json
from pathlib import Path

import polars as pl

from ..errors import refusal
from ..settings import DefinitionSettings
from .features import own_features, rival_features
from .read import pairs_across_papers

SHIPPED = Path(__file__).with_name("judge.json")
# The sign that each coefficient must have (0: either).
OWN = dict.fromkeys(
    ["same_wording", "cosine", "close_cosine", "shared_letters", "shorter_covered", "longer_covered"], 1
)
OWN |= dict.fromkeys(["same_symbol", "same_long_symbol", "like_symbol", "symbol_within", "same_dimension"], 1)
OWN |= {"words_replaced": -1, "opposite_words": -1, "has_symbols": -1}
RIVALS = dict.fromkeys(["first_stage", "best_of_both", "best_of_one", "matched_elsewhere", "shared_matches"], 1)
RIVALS |= dict.fromkeys(["most_behind", "least_behind", "strongest_rival", "weakest_rival", "told_apart"], -1)
RIVALS |= dict.fromkeys(OWN, 0)
KEPT_SHARE, ALWAYS_KEPT = 0.05, 0.05

Judge = dict[str, dict[str, float]]  # the coefficients of the stages "own" and "rivals"


def read_judge(path: Path | None) -> Judge:
    try:
        judge = json.loads((path or SHIPPED).read_bytes())
        return {
            stage: {name: float(judge[stage][name]) for name in ("intercept", *signs)}
            for stage, signs in (("own", OWN), ("rivals", RIVALS))
        }
    except (OSError, ValueError, KeyError, TypeError):
        raise refusal(path, f"cannot be read as a judge; it must have the shape of {SHIPPED}") from None


def log_odds(features: pl.DataFrame, coefficients: dict[str, float]) -> pl.Series:
    terms = (pl.col(name).cast(pl.Float64) * weight for name, weight in coefficients.items() if name != "intercept")
    return features.select((pl.sum_horizontal(terms) + coefficients["intercept"]).round(4)).to_series()


def with_rivals(
    pool: pl.DataFrame, table: pl.DataFrame, own: pl.DataFrame, first_stage: dict[str, float]
) -> pl.DataFrame:
    return own.hstack(rival_features(pool, table, log_odds(own, first_stage)))


def score_pool(pool: pl.DataFrame, table: pl.DataFrame, embedded: pl.DataFrame, judge: Judge) -> pl.DataFrame:
    """The pool with its `score`, best first."""
    if pool.is_empty():
        return pool.with_columns(score=pl.lit(None, pl.Float64))
    odds = log_odds(with_rivals(pool, table, own_features(pool, table, embedded), judge["own"]), judge["rivals"])
    # Among equals, near positions first: a text that a thousand papers share then forms one band, not many islands.
    return pool.with_columns(score=1 / (1 + (-odds).exp())).sort(-pl.col("score"), pl.col("b") - pl.col("a"), "a")


def keep_best(scored: pl.DataFrame, table: pl.DataFrame, settings: DefinitionSettings) -> pl.DataFrame:
    """The best twentieth of all pairs, and any that has a real chance, within each definition's allowance."""
    budget = int(KEPT_SHARE * pairs_across_papers(table))
    kept = scored.with_row_index().filter(
        (pl.col("index") < budget) | (pl.col("score") >= min(ALWAYS_KEPT, settings.threshold))
    )
    ends = pl.concat(kept.select("index", end=side) for side in "ab").sort("index")
    over = ends.filter(pl.int_range(pl.len()).over("end") >= settings.candidates)
    return (
        kept.join(over, on="index", how="anti", maintain_order="left")
        .drop("index")
        .with_columns(equivalent=pl.col("score") >= settings.threshold)
    )
