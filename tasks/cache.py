"""Tables stored under their own digest, and found again by what they were computed from."""

import functools
import hashlib
import io
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import polars as pl

from .files import digest, file_digest, replacing

UNUSED_DAYS = 14


@dataclass(frozen=True)
class Cache:
    root: Path

    @classmethod
    def open(cls) -> "Cache":
        root = Path(os.environ.get("SAMEWARE_CACHE_DIR") or platformdirs.user_cache_dir("sameware"))
        # The cache holds copies of the user's corpora.
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(root.resolve())

    def put(self, table: pl.DataFrame) -> Path:
        return store(table, self.root / "tables")

    def find(self, key: tuple[object, ...]) -> list[Path] | None:
        """What was remembered under this key, if all of it is still sound."""
        with suppress(OSError, ValueError):
            entry = self._entry(key)
            *names, check = entry.read_text().split()
            paths = [self.root / "tables" / name for name in names]
            if check == digest(names) and all(map(is_sound, paths)):
                for path in (entry, *paths):
                    os.utime(path)
                return paths
        return None

    def remember(self, key: tuple[object, ...], tables: Iterable[pl.DataFrame]) -> list[Path]:
        paths = [self.put(table) for table in tables]
        names = [path.name for path in paths]
        with replacing(self._entry(key)) as scratch:
            scratch.write_text(" ".join([*names, digest(names)]))
        return paths

    def tables(self, key: tuple[object, ...], compute: Callable[[], Iterable[pl.DataFrame]]) -> list[Path]:
        return self.find(key) or self.remember(key, compute())

    def table(self, key: tuple[object, ...], compute: Callable[[], pl.DataFrame]) -> Path:
        return self.tables(key, lambda: [compute()])[0]

    def prune(self) -> None:
        """Drop step results that no run has used for a while. Embeddings, the dear part, stay."""
        oldest = time.time() - UNUSED_DAYS * 86_400
        for path in [*self.root.glob("tables/*.parquet"), *self.root.glob("keys/*.key"), *self.root.glob("*/.*.tmp")]:
            with suppress(OSError):
                if path.stat().st_mtime < oldest:
                    path.unlink()

    def _entry(self, key: tuple[object, ...]) -> Path:
        return self.root / "keys" / f"{digest(code_digest(), key)}.key"


def store(table: pl.DataFrame, folder: Path) -> Path:
    """Write a table into a folder, named by its digest."""
    buffer = io.BytesIO()
    table.rechunk().write_parquet(buffer, compression="lz4", statistics=False)
    path = folder / f"{hashlib.sha256(buffer.getbuffer()).hexdigest()}.parquet"
    with replacing(path) as scratch:
        scratch.write_bytes(buffer.getbuffer())
    return path


def is_sound(path: Path) -> bool:
    return path.is_file() and file_digest(path) == path.stem


def load(path: Path, *columns: str) -> pl.DataFrame:
    # A folder's name may hold [ or *, which Polars would expand.
    return pl.read_parquet(path, columns=list(columns) or None, glob=False)


@functools.cache
def code_digest() -> str:
    """Part of every key, so that an upgrade never meets the step results of older code."""
    return digest([path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))])
