"""How each block went."""

import shlex
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..errors import SamewareError


class Outcome(NamedTuple):
    block: str
    size: int
    seconds: float
    peak_mib: float
    attempts: int
    path: str  # dense, linear, or cache
    state: str  # completed, cached or failed
    cause: str = ""


class BlockError(SamewareError):
    """One or more blocks failed for good. `outcomes` holds every block of the run."""

    def __init__(self, outcomes: list[Outcome], retry: str = "") -> None:
        super().__init__(outcomes, retry)
        self.outcomes, self.retry = outcomes, retry

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.state == "failed"]

    def __str__(self) -> str:
        lines = [f"block {o.block} ({o.size:,} names) failed: {o.cause}" for o in self.failed]
        if self.retry:
            lines += ["Nothing was published. The finished blocks are kept. To go on, with higher limits if needed:"]
            lines += [f"  {self.retry} [--block-seconds N] [--block-memory-gib N]"]
        return "\n".join(lines)


@contextmanager
def retried_in(folder: Path) -> Generator[None]:
    """Add to a block's failure the command that retries it."""
    try:
        yield
    except BlockError as error:
        raise BlockError(error.outcomes, f"sameware retry {shlex.quote(str(folder))}") from None


def raise_if_failed(outcomes: list[Outcome]) -> None:
    if (error := BlockError(outcomes)).failed:
        raise error


def blocks_to_skip(failed: list[str], chosen: str | None) -> tuple[str, ...]:
    if chosen is None:
        return ()
    if chosen not in failed:
        raise SamewareError(f"no failed block is named {chosen!r}; failed: {', '.join(failed) or 'none'}")
    return tuple(name for name in failed if name != chosen)
