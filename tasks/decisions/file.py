"""decisions.csv: read it and check it."""

from collections import defaultdict, deque
from pathlib import Path

import polars as pl

from ..cache import Cache
from ..errors import InputError, Problem
from ..ingest.corpus import read_table
from ..ingest.headers import Roles
from ..job import Rulings
from ..schema import LINE
from ..sheets import from_cell
from ..spelling.forms import key
from .table import DECISIONS

COLUMNS = ["a", "b", "decision", "note"]
ROLES = Roles({name: name for name in COLUMNS}, required=("a", "decision"))
KINDS = ("same", "different", "ignore")


def stage_decisions(path: Path, cache: Cache) -> Rulings | None:
    table = check(read_decisions(path), path)
    names = table.select("decision", "a_name", "b_name").unique().sort(pl.all())
    return Rulings(cache.put(names), cache.put(table.select(*COLUMNS, "line"))) if len(table) else None


def read_decisions(path: Path) -> pl.DataFrame:
    table = read_table(path, ROLES).select(from_cell(pl.col(COLUMNS)), line=LINE)
    return table.with_columns(pl.col("decision").str.to_lowercase())


def check(table: pl.DataFrame, path: Path) -> pl.DataFrame:
    """Add the names, and refuse what is malformed or contradicts itself."""
    twins = table.filter(pl.col("decision") == "different", key(pl.col("a")) == key(pl.col("b")))
    parted = pl.concat([twins["a"], twins["b"]]).implode()
    named = table.with_columns(
        pl.when(pl.col(side).is_in(parted)).then("=" + pl.col(side)).otherwise(key(pl.col(side))).alias(f"{side}_name")
        for side in "ab"
    ).select(*DECISIONS)
    rows = named.rows(named=True)
    problems = [Problem(str(path), row["line"], cause) for row in rows if (cause := _malformed(row))]
    split = set(twins.select(key(pl.col("a"))).to_series())
    problems += [
        Problem(
            str(path), row["line"], f"{row[side]!r} could be either of two spellings that a decision parts; use one"
        )
        for row in rows
        for side in "ab"
        if row[f"{side}_name"] in split
    ]
    if problems := problems or _contradictions(rows, path):
        raise InputError(problems)
    return named


def _malformed(row: dict) -> str | None:
    if row["decision"] not in KINDS:
        return f"the decision must be same, different or ignore, not {row['decision'] or ''!r}"
    if row["decision"] == "ignore":
        return None if row["a"] and not row["b"] else "ignore takes one name, in column a"
    return None if row["a"] and row["b"] else f"{row['decision']} needs two names, in columns a and b"


def _contradictions(rows: list[dict], path: Path) -> list[Problem]:
    same: dict[str, list[tuple[str, dict]]] = defaultdict(list)
    for row in rows:
        if row["decision"] == "same":
            same[row["a_name"]].append((row["b_name"], row))
            same[row["b_name"]].append((row["a_name"], row))
    problems = []
    for row in rows:
        against = _chain(same, row["a_name"], row["b_name"]) if row["decision"] == "different" else None
        if row["decision"] == "ignore" and row["a_name"] in same:
            against = [other for _, other in same[row["a_name"]]]
        if against is not None:
            lines = "; ".join(
                f"line {other['line']}: {_quote(other)}" for other in sorted(against, key=lambda r: r["line"])
            )
            problems.append(Problem(str(path), row["line"], f"{_quote(row)} contradicts {lines or 'itself'}"))
    return problems


def _chain(same: dict[str, list[tuple[str, dict]]], start: str, goal: str) -> list[dict] | None:
    """The shortest run of same-decisions that leads from one name to the other."""
    paths: dict[str, list[dict]] = {start: []}
    queue = deque([start])
    while queue and goal not in paths:
        name = queue.popleft()
        for other, row in same.get(name, []):
            if other not in paths:
                paths[other] = [*paths[name], row]
                queue.append(other)
    return paths.get(goal)


def _quote(row: dict) -> str:
    return " ".join([row["decision"], *(repr(row[side]) for side in "ab" if row[side])])
