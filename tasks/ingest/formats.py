"""Read files of any known format into raw columns."""

from collections.abc import Hashable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import InputError, Problem, refusal
from ..frames import stack
from ..schema import FILE, LINE
from . import binary, jsontext, softcite
from .batch import Rows
from .headers import Roles
from .sources import SUFFIXES, suffix

BUILT_FROM_ROWS = 30_000
MOST_PROBLEMS = 1000


def read_raws(paths: list[Path], roles: Roles, whole_input: bool = True) -> tuple[list[pl.DataFrame], list[Problem]]:
    """One table for each shape of file, so that many small files cost about what one large file does."""
    piles: dict[Hashable, _Pile] = {}
    problems: list[Problem] = []
    for path in paths:
        try:
            for part in _read(path, roles):
                pile = piles.setdefault(part.shape if isinstance(part, Rows) else str(part.schema), _Pile())
                pile.add(str(path), part)
                if sum(problem.file == str(path) for problem in pile.problems[-MOST_PROBLEMS:]) == MOST_PROBLEMS:
                    break
        except InputError as error:
            problems += error.problems
    tables = []
    for pile in piles.values():
        table = pile.finish()
        problems += pile.problems
        if not table.is_empty() and (cause := roles.missing(table.columns) or _not_one_value(table, roles)):
            problems += [Problem(file, None, cause) for file in table[FILE].unique()]
        elif not table.is_empty():
            tables.append(table)
    # A file of another kind may lack a column that the user named, but if all do, the name is mistyped.
    headers = [header for table in tables for header in table.columns]
    if whole_input and tables and not problems and (cause := roles.unfound(headers)):
        problems.append(Problem(tables[0][FILE][0], None, cause))
    return tables, problems


def _not_one_value(table: pl.DataFrame, roles: Roles) -> str | None:
    found = roles.assign(table.columns)
    nested = [found[role] for role in roles.required if table.schema[found[role]].is_nested()]
    return f"{nested[0]!r} holds lists or objects; give one record for each value" if nested else None


def _read(path: Path, roles: Roles) -> Iterator[Rows | pl.DataFrame]:
    kind = suffix(path)
    if kind == ".parquet":
        yield binary.read_parquet(path)
    elif kind == ".xlsx":
        yield binary.read_xlsx(path, roles)
    elif kind in (".json", ".jsonl", ".ndjson"):
        yield from _read_json(path, kind)
    elif kind in SUFFIXES:
        from .delimited import read_delimited

        yield from read_delimited(path, roles)
    else:
        raise refusal(
            path, f"not a known kind of file; the name must end in one of {' '.join(SUFFIXES)}, or in that and .gz"
        )


def _read_json(path: Path, kind: str) -> Iterator[Rows]:
    """The content decides between one document and one a line, since people save either under either name."""
    texts = jsontext.read_text(path)
    first = next(texts, "")
    head, _, rest = first.lstrip()[: 2**20].partition("\n")
    head = head.rstrip()
    by_line = head.startswith("{") and (head.endswith("}") and bool(rest.strip()) if kind == ".json" else head != "{")
    if by_line or not head.startswith(("[", "{")):
        yield from jsontext.from_lines(path, chain([first], texts))
        return
    document = jsontext.parse_document(path, "".join([first, *texts]))
    if softcite.is_softcite(document):
        yield softcite.from_softcite(path, document)
    else:
        records = document.get("mentions") if isinstance(document, dict) else document
        yield jsontext.from_records(path, records if isinstance(records, list) else [document])


class _Pile:
    """The rows of one shape."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._tables: list[pl.DataFrame] = []
        self._waiting: list[tuple[str, Rows]] = []
        self._count = 0

    def add(self, file: str, part: Rows | pl.DataFrame) -> None:
        if isinstance(part, pl.DataFrame):
            self._tables.append(part.with_columns(pl.repeat(file, len(part), dtype=pl.String).alias(FILE)))
            return
        self._waiting.append((file, part))
        self._count += len(part.rows)
        if self._count >= BUILT_FROM_ROWS:
            self._build()

    def finish(self) -> pl.DataFrame:
        self._build()
        return stack(self._tables) if self._tables else pl.DataFrame()

    def _build(self) -> None:
        if self._count:
            files = [file for file, part in self._waiting for _ in part.rows]
            lines = [line for _, part in self._waiting for line in part.lines]
            rows: list[Any] = [row for _, part in self._waiting for row in part.rows]
            places = pl.DataFrame([pl.Series(FILE, files, pl.String), pl.Series(LINE, lines, pl.UInt32)])
            table, problems = self._waiting[0][1].build(places, rows)
            self._tables.append(table)
            self.problems += problems
        self._waiting, self._count = [], 0
