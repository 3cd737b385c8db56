"""Read files of any known format into raw columns."""

from pathlib import Path

import polars as pl

from ..errors import InputError, Problem, refusal
from ..schema import FILE
from . import jsontext
from .headers import Roles


def read_raws(paths: list[Path], roles: Roles) -> tuple[list[pl.DataFrame], list[Problem]]:
    """One table for each set of columns, so that many small files cost what one large file does."""
    alike: dict[str, list[pl.DataFrame]] = {}
    problems = []
    for path in paths:
        try:
            table = jsontext.read_lines(path, jsontext.read_text(path))
            if cause := roles.missing(table.columns):
                raise refusal(path, cause)
            alike.setdefault(str(table.schema), []).append(table.with_columns(pl.lit(str(path)).alias(FILE)))
        except InputError as error:
            problems += error.problems
    return [pl.concat(tables) for tables in alike.values()], problems
