from pathlib import Path
from typing import Any

import polars as pl

from ..cache import load
from ..files import replacing_folder
from ..job import Job
from ..kb.store import open_kb
from ..settings import Settings
from ..step import step
from .assemble import Grouped, Tables, assemble
from .folder import write_result
from .ids import PAST_MENTIONS, Past
from .result import MANIFEST, Result


@step("tabulate")
def tabulate(
    grouped: Grouped[Path], job: Job[Settings], previous: Path | None = None, ledger: Path | None = None
) -> Tables[Path]:
    """Entity ids carry over from the `previous` result or, if that is gone, from a copy of its `ledger`."""
    past = None
    if previous:
        past = Past(Result(previous).table("ids"), Result(previous).table("mentions", *PAST_MENTIONS))
    elif ledger and ledger.exists():
        past = Past(load(ledger).with_columns(pl.col("status").replace("current", "retired")), PAST_MENTIONS.to_frame())

    def compute() -> Tables:
        frames = Grouped._make(path and load(path) for path in grouped)
        return assemble(frames, open_kb(job.kb, job.cache).entities, past)

    # What follows an earlier result is computed once, so there is nothing to find again.
    return Tables(*(map(job.cache.put, compute()) if past else job.cache.tables(("tables", grouped, job.kb), compute)))


@step("publish")
def publish(tables: Tables[Path], run: dict[str, Any], out: Path) -> Path:
    with replacing_folder(out, MANIFEST) as scratch:
        write_result(scratch, tables, run)
    return out
