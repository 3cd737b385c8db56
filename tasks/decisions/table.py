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


def decided_name(spellings: list[pl.Expr], key: pl.Expr, decisions: pl.DataFrame) -> pl.Expr:
    """The name under which decisions know a mention, given its spelling and any tidier form of it."""
    parted = [name for name in (*decisions["a_name"], *decisions["b_name"]) if name and name.startswith("=")]
    exact = ["=" + spelling.str.strip_chars() for spelling in spellings if parted]
    return pl.coalesce(*(pl.when(name.is_in(parted)).then(name) for name in exact), key)


def is_ignored(name: pl.Expr, core: pl.Expr, decisions: pl.DataFrame) -> pl.Expr:
    """Ignoring a name covers its versions, unless another decision speaks of one."""
    ignored = decisions.filter(decision="ignore")["a_name"].implode()
    ruled = decisions.filter(pl.col("decision") != "ignore")
    return name.is_in(ignored) | (
        core.is_in(ignored) & ~name.is_in(pl.concat([ruled["a_name"], ruled["b_name"]]).implode())
    )
