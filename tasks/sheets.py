"""CSV that is safe to open in a spreadsheet."""

from pathlib import Path

import polars as pl

from .frames import as_text

# What a spreadsheet would take for a formula, with any apostrophes already before it.
FORMULA = r"('*\s*[=+\-@]|'*[\t\r])"


def to_cell(text: pl.Expr) -> pl.Expr:
    return text.str.replace(f"^{FORMULA}", "'$1")


def from_cell(text: pl.Expr) -> pl.Expr:
    return text.str.replace(f"^'{FORMULA}", "$1")


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """Lists of text are joined with " | ", and other nested values become JSON."""
    flat = pl.DataFrame([_flat(column) for column in table]).with_columns(to_cell(pl.col(pl.String)))
    flat.columns = pl.select(to_cell(pl.lit(pl.Series(flat.columns)))).to_series().to_list()
    flat.write_csv(path, include_bom=True)


def _flat(column: pl.Series) -> pl.Series:
    if column.dtype == pl.List(pl.String):
        return column.list.join(" | ")
    return column if column.dtype.is_numeric() else as_text(column)
