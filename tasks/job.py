"""What every task is told about the run that it is part of."""

import os
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from .cache import Cache, load
from .settings import Common

S = TypeVar("S", bound=Common, covariant=True)


class Model(NamedTuple):
    name: str
    folder: str
    weights: str  # digest; a KB's centroids are comparable with vectors of the same weights
    revision: str  # digest of weights, tokenizer and configuration; the embedding cache's key


class Pinned(NamedTuple):
    """A file or folder, and a digest of what it held when the run began."""

    path: Path
    digest: str


class Rulings(NamedTuple):
    """Two tables in the cache. The steps see only `names`, so that editing a note recomputes nothing."""

    names: Path
    rows: Path


@dataclass(frozen=True)
class Job(Generic[S]):
    settings: S
    cache: Cache
    model: Model
    workers: int
    kb: Pinned | None = None
    rulings: Rulings | None = None
    skipped_blocks: tuple[str, ...] = ()  # failed blocks that `retry --block` leaves alone

    @property
    def decisions(self) -> Path | None:
        return self.rulings and self.rulings.names

    def describe(self) -> dict[str, Any]:
        """For run.json."""
        return {
            "sameware": version("sameware"),
            "finished": datetime.now(UTC).isoformat(timespec="seconds"),
            "settings": asdict(self.settings),
            "model": {"name": self.model.name, "revision": self.model.revision},
            "kb": self.kb and {"path": str(self.kb.path), "digest": self.kb.digest},
            "decisions": load(self.rulings.rows).to_dicts() if self.rulings else [],
        }

    @property
    def threads(self) -> int:
        """For each worker, so that threads × workers is the core count."""
        return max(1, cores() // self.workers)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
