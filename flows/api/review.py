"""Question a result, correct it, and look names up. None of this starts Prefect."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...tasks.errors import refusal
from ...tasks.publish.result import Result
from ...tasks.review.linker import Linker
from ...tasks.workspace.layout import Workspace

if TYPE_CHECKING:
    import polars as pl

    from ...tasks.publish.explain import Explanation


def explain(result: str | Path | Result, a: str, b: str | None = None) -> "Explanation":
    """Why `a` is in its entity, or why `a` and `b` are or are not together. Print it, or read its fields."""
    from ...tasks.publish.explain import explain

    return explain(result if isinstance(result, Result) else Result(result), a, b)


def lookup(names: str | Iterable[str], kb: str | Path, **settings: Any) -> "pl.DataFrame":
    """Link names to a KB. For many calls, keep a `Linker`."""
    return Linker(kb, **settings).lookup(names)


def decide(workspace: str | Path, decision: str, a: str, b: str | None = None, note: str | None = None) -> int:
    """Record same, different or ignore in a workspace or a decisions file, or withdraw. Returns the rows changed."""
    from ...tasks.decisions.edit import add_decisions, withdraw_decisions

    path = _decisions_file(workspace)
    return withdraw_decisions(path, a, b) if decision == "withdraw" else add_decisions(path, [(a, b, decision, note)])


def import_decisions(workspace: str | Path, file: str | Path) -> int:
    """Add the rows of a file, such as the one that the report saves. Returns how many were new."""
    from ...tasks.decisions.edit import add_decisions
    from ...tasks.decisions.file import COLUMNS, check, read_decisions

    given = check(read_decisions(Path(file)), Path(file))
    return add_decisions(_decisions_file(workspace), given.select(COLUMNS).rows())


def _decisions_file(given: str | Path) -> Path:
    path = Path(given)
    if path.suffix.lower() == ".csv" and not path.is_dir():
        return path.resolve()
    if (path / "run.json").is_file():
        raise refusal(path, "is a result; decide into a workspace, or into a .csv file for `resolve --decisions`")
    return Workspace.open(path).decisions.resolve()
