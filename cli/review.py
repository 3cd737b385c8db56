"""sameware explain, lookup, decide"""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from .. import flows
from ..tasks.errors import SamewareError
from .app import app
from .show import count, say, say_json, say_table


@app.command(sort_key=3)
def explain(folder: Path, a: str, b: str | None = None, /, *, json: bool = False) -> None:
    """Say why a name is in its entity, or why two names are or are not together.

    Args:
        folder: A result folder or a workspace.
        a: A name, as a paper spells it.
        b: A second name.
        json: Print JSON.
    """
    found = flows.explain(folder, a, b)
    say_json(found) if json else say(str(found))


@app.command(sort_key=4)
def lookup(*names: str, kb: Path, model: str | None = None, threshold: float | None = None, json: bool = False) -> None:
    """Link names to a KB, without Prefect.

    Args:
        names: Names. Without any, one a line from standard input.
        kb: A knowledge base, made by `sameware kb`.
        model: The encoder, if it is no longer where the KB says.
        threshold: Lowest score that links a name.
        json: Print JSON.
    """
    if not names and sys.stdin.isatty():
        raise SamewareError("give a name, or pipe in a list")
    asked = names or [line.strip("\ufeff \t\r\n") for line in sys.stdin if line.strip()]
    settings = {name: value for name, value in {"model": model, "threshold": threshold}.items() if value is not None}
    table = flows.lookup(asked, kb, **settings)
    if json:
        return say_json(table.to_dicts())
    say_table(table.columns, [(name, entity or "(not in the KB)", *rest) for name, entity, *rest in table.rows()])


@app.command(sort_key=15)
def decide(
    workspace: Path,
    decision: Literal["same", "different", "ignore", "withdraw"] | None = None,
    a: str | None = None,
    b: str | None = None,
    /,
    *,
    note: str | None = None,
    file: Annotated[Path | None, Parameter(name="--from")] = None,
) -> None:
    """Rule that two names are the same or different, or that one is not software.

    Args:
        workspace: A workspace, or a .csv file for `resolve --decisions`.
        decision: The ruling. withdraw removes an earlier one.
        a: A name.
        b: The other name.
        note: Why.
        file: Add the rows of this file instead, such as the one that the report saves.
    """
    if file and not decision:
        changed = flows.import_decisions(workspace, file)
    elif decision and a and not file:
        changed = flows.decide(workspace, decision, a, b, note)
    else:
        raise SamewareError("give either a decision with its names, or --from FILE")
    done = "Withdrew" if decision == "withdraw" else "Recorded"
    say(f"{done} {count(changed, 'decision')}. The next run applies the change." if changed else "Already recorded.")
