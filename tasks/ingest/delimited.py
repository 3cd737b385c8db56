"""CSV and TSV."""

import csv
import functools
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import polars as pl
from bs4.dammit import UnicodeDammit

from ..errors import Problem, refusal
from . import grid, limits
from .batch import Built, Rows
from .headers import Roles
from .sources import opened, split_lines
from .standard import problems_in

DELIMITERS = ",;\t|"
NO_DELIMITER = "\x1f"
ROWS_AT_ONCE = 100_000

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


def read_plain_text(path: Path) -> str:
    with opened(path) as stream:
        text = UnicodeDammit(stream.read(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_delimited(path: Path, roles: Roles) -> Iterator[Rows]:
    text = read_plain_text(path)
    if "\0" in text:
        raise refusal(path, "not a text table: it holds NUL bytes; save it as CSV (UTF-8)")
    lines = split_lines(path, text)
    if not text.strip():
        return
    delimiter, at, header = _find_header(path, lines[: grid.HEADER_WITHIN], roles)
    names = grid.column_names(path, header, roles, at + 1)
    build = functools.partial(_build, names)
    # Tools such as CZI's write tabs and no quoting, so a quote there is text. Then every line is one whole row.
    if delimiter == "\t" and _is_unquoted(lines[at + 1 :], len(names)):
        for start in range(at + 1, len(lines), ROWS_AT_ONCE):
            part = lines[start : start + ROWS_AT_ONCE]
            yield Rows(
                ("tabs", names),
                functools.partial(_build_unquoted, names),
                range(start + 1, start + 1 + len(part)),
                part,
            )
        return
    body, spaced = (line + "\n" for line in islice(lines, at + 1, None)), f"{delimiter} " in lines[at]
    reader = csv.reader(body, delimiter=delimiter, strict=True, skipinitialspace=spaced)
    starts, rows = [at + 2], []
    try:
        for row in reader:
            rows.append(row)
            starts.append(at + 2 + reader.line_num)
            if len(rows) == ROWS_AT_ONCE:
                yield Rows(names, build, starts[:-1], rows)
                starts, rows = starts[-1:], []
    except csv.Error as error:
        raise refusal(path, f'a quote (") opens a cell and does not close it ({error})', starts[-1]) from None
    yield Rows(names, build, starts[:-1], rows)


def _find_header(path: Path, lines: list[str], roles: Roles) -> tuple[str, int, list[str]]:
    # A first row with several known headers needs no search below it, which matters for many small files.
    for count in (1, len(lines)):
        tables = {delimiter: [_cells(line, delimiter) for line in lines[:count]] for delimiter in DELIMITERS}
        fits = [(fit, delimiter) for delimiter, rows in tables.items() if (fit := grid.header_fit(rows, roles))]
        if fits and (count == len(lines) or max(fits)[0][0][0] > 2):
            (_, at), delimiter = max(fits)
            header = tables[delimiter][at]
            return delimiter if len(header) > 1 else NO_DELIMITER, at, header
    widest = max(DELIMITERS, key=lambda delimiter: sum(delimiter in line for line in lines))
    raise grid.no_header(path, [_cells(line, widest) for line in lines], roles)


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return []


def _is_unquoted(lines: list[str], width: int) -> bool:
    """False if a cell runs over lines or holds a tab, which only quoting allows."""
    return all(line.count("\t") == width - 1 or not line.strip() for line in lines)


def _build_unquoted(names: tuple[str, ...], places: pl.DataFrame, lines: list[str]) -> Built:
    table, problems = _table(names, places, pl.Series(lines, dtype=pl.String).str.split("\t"))
    cells = [pl.nth(table.get_column_index(name)) for name in names if name in table.columns]
    inner = [cell.str.extract(r'^"((?:[^"]|"")*)"$').str.replace_all('""', '"') for cell in cells]
    return table.with_columns(
        pl.coalesce(new, old).replace("", None) for new, old in zip(inner, cells, strict=True)
    ), problems


def _build(names: tuple[str, ...], places: pl.DataFrame, rows: list[list[str]]) -> Built:
    import pyarrow

    return _table(names, places, pl.Series(pyarrow.array(rows, pyarrow.list_(pyarrow.large_string()))))


def _table(names: tuple[str, ...], places: pl.DataFrame, cells: pl.Series) -> tuple[pl.DataFrame, list[Problem]]:
    surplus = cells.list.slice(len(names)).list.join("").str.strip_chars() != ""
    cause = pl.lit(f"more cells than the header's {len(names)}; a cell that holds the delimiter needs quotes")
    columns = [cells.list.get(at, null_on_oob=True).replace("", None).alias(name) for at, name in enumerate(names)]
    return grid.without_filler(places.with_columns(columns), names), problems_in(places.filter(surplus), cause)
