"""Rows of cells, from a text file or a sheet: find the header, and make a table of what is below it."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ..errors import refusal
from .headers import Roles, plain

HEADER_WITHIN = 50
Cells = Sequence[str | None]


def header_fit(rows: Sequence[Cells], roles: Roles) -> tuple[tuple[int, int, int], int] | None:
    """How well the likeliest header row fits, and its position. Titles and notes may stand above it."""
    filled = [_filled(row) for row in rows[:HEADER_WITHIN]]
    best, widest = None, 0
    for at, cells in enumerate(filled):
        if cells and not roles.missing(cells):
            # A data row may hold the word "software" too, so what is above must not look like the table.
            below = next((row for row, kept in zip(rows[at + 1 :], filled[at + 1 :], strict=False) if kept), cells)
            wider = widest < len(cells) and (not widest or len(below) > widest)
            above = filled[at - 1] if at else []
            set_off = best is None and (not above or (widest == 1 and len(above[0].split()) > 2))
            if wider or (set_off and (widest == 1 or len(roles.assign(cells)) > 1)):
                best = (len(roles.assign(cells)), len(cells), -at), at
        widest = max(widest, len(cells))
    return best


def no_header(path: Path, rows: Sequence[Cells], roles: Roles) -> Exception:
    filled = [_filled(row) for row in rows[:HEADER_WITHIN]]
    return refusal(
        path, roles.missing(max(filled, key=len, default=[])) or "the header must be the first row of the table"
    )


def column_names(path: Path, header: Cells, roles: Roles, line: int) -> tuple[str, ...]:
    """Blank and repeated headers get a number."""
    cells = [(cell or "").strip() for cell in header]
    for role, chosen in roles.assign(cells).items():
        if role in roles.required and [plain(cell) for cell in cells].count(plain(chosen)) > 1:
            raise refusal(path, f"two columns are headed {chosen!r}; rename or remove one", line)
    names: list[str] = []
    for at, cell in enumerate(cells, 1):
        names.append(cell if cell and cell not in names else f"{cell or 'column'}_{at}")
    return tuple(names)


def without_filler(table: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """Drop blank rows, repeats of the header, and columns with neither header nor content."""
    cells = [pl.nth(table.get_column_index(name)).cast(pl.String).str.strip_chars("\ufeff \t\xa0") for name in names]
    blank = pl.all_horizontal(cell.fill_null("") == "" for cell in cells)
    headed = [cell.eq_missing(name) for cell, name in zip(cells, names, strict=True) if not name.startswith("column_")]
    table = table.filter(~blank, ~pl.all_horizontal(headed) if len(headed) > 1 else True)
    return table.drop(name for name in names if name.startswith("column_") and table[name].is_null().all())


def _filled(row: Cells) -> list[str]:
    return [text for cell in row if cell and (text := cell.strip())]
