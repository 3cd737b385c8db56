"""Decisions as the steps see them."""

from pathlib import Path

import polars as pl

from ..cache import load

# `a_name` and `b_name` are keys, or "=" and an exact spelling where a decision parts two spellings of one key.
DECISIONS = pl.Schema(
    dict.fromkeys(["a", "b", "decision", "note", "a_name", "b_name"], pl.String) | {"line": pl.UInt32}
)


def open_decisions(path: Path | None) -> pl.DataFrame:
    return load(path) if path else DECISIONS.to_frame()


def decided_name(spelling: pl.Expr, key: pl.Expr, decisions: pl.DataFrame) -> pl.Expr:
    """The name under which decisions know a spelling."""
    exact = "=" + spelling.str.strip_chars()
    parted = [name for name in (*decisions["a_name"], *decisions["b_name"]) if name and name.startswith("=")]
    return pl.when(exact.is_in(parted)).then(exact).otherwise(key) if parted else key


def ignored(decisions: pl.DataFrame) -> list[str]:
    return decisions.filter(decision="ignore")["a_name"].to_list()
