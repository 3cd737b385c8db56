"""Add decisions to a file, and withdraw them. The file's other columns are kept."""

from pathlib import Path

import polars as pl
from filelock import FileLock

from ..errors import InputError, refusal
from ..files import replacing
from ..frames import stack
from ..ingest.formats import read_raws
from ..schema import FILE, LINE
from ..sheets import from_cell, write_csv
from ..spelling.forms import key
from .file import COLUMNS, ROLES, check

Ruling = tuple[str, str | None, str, str | None]  # a, b, decision, note


def add_decisions(path: Path, rulings: list[Ruling]) -> int:
    """How many were new. Nothing is written if one contradicts the file."""
    with _lock(path):
        old = _read(path)
        given = pl.DataFrame(rulings, dict.fromkeys(COLUMNS, pl.String), orient="row")
        given = given.with_columns(pl.all().str.strip_chars().replace("", None)).with_columns(pair=_pair())
        new = given.unique(["pair", "decision"], keep="first", maintain_order=True)
        new = new.join(old.with_columns(pair=_pair()), on=["pair", "decision"], how="anti", maintain_order="left").drop(
            "pair"
        )
        table = stack([old, new.with_row_index("line", (old["line"].to_list() or [1])[-1] + 1)])
        check(table, path)
        _write(path, table)
    return len(new)


def withdraw_decisions(path: Path, a: str, b: str | None) -> int:
    """How many were withdrawn."""
    with _lock(path):
        old = _read(path)
        wanted = pl.DataFrame([(a, b)], {"a": pl.String, "b": pl.String}, orient="row").select(_pair()).item()
        kept = old.filter(_pair() != wanted)
        if len(kept) == len(old):
            raise refusal(path, f"holds no decision on {' and '.join(repr(name) for name in (a, b) if name)}")
        _write(path, kept)
    return len(old) - len(kept)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_name(f".{path.name}.lock"))  # pyright: ignore[reportReturnType]


def _pair() -> pl.Expr:
    """The two names in either order. Two spellings of one name stand as they are spelt."""
    twins = key(pl.col("a")).eq_missing(key(pl.col("b")))
    sides = [pl.when(twins).then(side).otherwise(key(pl.col(side))).fill_null("") for side in "ab"]
    return pl.concat_list(sides).list.sort().list.join("\n")


def _read(path: Path) -> pl.DataFrame:
    raws, problems = read_raws([path], ROLES) if path.exists() else ([], [])
    if problems:
        raise InputError(problems)
    empty = pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.String) | {"line": pl.UInt32})
    if not raws:
        return empty
    names = {header: role for role, header in ROLES.assign(raws[0].columns).items()}
    table = raws[0].drop(FILE).rename(names | {"line": "line_input"}, strict=False).rename({LINE: "line"})
    table = stack([empty, table]).with_columns(from_cell(pl.col(pl.String)))
    return table.with_columns(
        pl.col("a", "b").str.strip_chars(), pl.col("decision").str.strip_chars().str.to_lowercase()
    )


def _write(path: Path, table: pl.DataFrame) -> None:
    with replacing(path) as scratch:
        write_csv(table.drop("line"), scratch)
