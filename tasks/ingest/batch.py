"""What the readers of text formats hand over."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import polars as pl

from ..errors import Problem

Built = tuple[pl.DataFrame, list[Problem]]


class Rows(NamedTuple):
    """Rows of one file. Those of many small files that have the same `shape` are made into a table together."""

    shape: Hashable
    build: Callable[[pl.DataFrame, list[Any]], Built]  # from each row's file and line, and the rows
    lines: Sequence[int]
    rows: list[Any]
