"""A corpus, checked and put in the cache, where tasks can reach it by path."""

import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from ..cache import Cache, load
from ..errors import SamewareError, refusal
from ..files import file_digest
from ..schema import FILE, LINE
from .corpus import read_corpus
from .sources import Source, find_sources

# Paths, folders and globs, or one Polars or pandas frame.
Input = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Any


class Staged(NamedTuple):
    mentions: Path
    nameless: Path
    inputs: Path  # path and sha256 of each file
    size: int
    is_new: bool
    seconds: float


def sources_of(given: Input, cache: Cache) -> list[Source]:
    if isinstance(given, str | os.PathLike):
        given = [given]
    if isinstance(given, Sequence):
        if not given:
            raise SamewareError("no input was given")
        return find_sources(Path(item) for item in given)
    return [Source(cache.put(_as_polars(given)), "frame")]


def digests_of(sources: list[Source]) -> pl.DataFrame:
    try:
        rows = [(os.path.abspath(source.path), file_digest(source.path)) for source in sources]
    except OSError as error:
        raise refusal(error.filename, f"cannot be read: {error.strerror}") from None
    return pl.DataFrame(rows, {"path": pl.String, "sha256": pl.String}, orient="row")


def inventory(inputs: pl.DataFrame, skipped: pl.DataFrame) -> dict[str, Any]:
    """For run.json: the files, and the lines of the rows that were skipped for lack of content."""
    return {
        "inputs": inputs.to_dicts(),
        "skipped_rows": dict(skipped.group_by(FILE, maintain_order=True).agg(pl.col(LINE).sort()).rows()),
    }


def stage(sources: list[Source], headers: Mapping[str, str], cache: Cache) -> Staged:
    start, inputs = time.perf_counter(), digests_of(sources)
    key = ("read", sources, inputs["sha256"].to_list(), sorted(headers.items()))
    cached = cache.find(key)
    mentions, nameless = cached or cache.remember(key, read_corpus(sources, headers))
    return Staged(
        mentions, nameless, cache.put(inputs), len(load(mentions, "start")), not cached, time.perf_counter() - start
    )


def _as_polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.LazyFrame | pl.DataFrame):
        return frame.lazy().collect()
    if not hasattr(frame, "infer_objects"):
        raise SamewareError(f"the input must be paths, or a Polars or pandas frame, not {type(frame).__name__}")
    frame = frame.to_frame(frame.name or "mention") if frame.ndim == 1 else frame
    if frame.columns.has_duplicates:
        raise SamewareError(f"the frame has two columns named {frame.columns[frame.columns.duplicated()][0]!r}")
    frame = frame.reset_index(drop=frame.index.names == [None]).rename(columns=str)
    # pandas lets one column hold both 7 and "seven"; Arrow does not.
    mixed = [
        name
        for name, column in frame.items()
        if column.dtype == object and len(kinds := set(map(type, column.dropna()))) > 1 and str in kinds
    ]
    return pl.from_pandas(frame.astype(dict.fromkeys(mixed, "string")))
