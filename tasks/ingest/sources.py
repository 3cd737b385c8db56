"""Find the files that a user means, and open them."""

import glob
import gzip
import io
import os
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, Problem, refusal
from . import limits

SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".tab", ".txt", ".parquet", ".xlsx")
PIECE_CHARACTERS = 16 * 2**20


class Source(NamedTuple):
    path: Path
    name: str  # relative to the folder that the user gave


def suffix(path: Path) -> str:
    return os.path.splitext(path.name.lower().removesuffix(".gz"))[1]


def files_in(folder: Path) -> list[Source]:
    """Every file below a folder but hidden ones and the lock files of spreadsheets."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        inside = os.path.relpath(parent, folder)
        found += [
            Source(Path(parent, name), name if inside == "." else f"{inside}/{name}")
            for name in names
            if not name.startswith((".", "~$"))
        ]
    return sorted(found, key=lambda source: source.name)


def find_sources(given: Iterable[str | Path]) -> list[Source]:
    found: dict[str, Source] = {}
    problems = []
    for item in given:
        path = Path(item).expanduser()
        matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))
        sources = [source for match in matches for source in _expand(match)]
        if not sources:
            cause = f"holds no file of a known kind ({' '.join(SUFFIXES)})" if matches else "no such file or folder"
            problems.append(Problem(str(item), None, cause))
        for source in sources:
            found.setdefault(os.path.realpath(source.path), source)
    if problems:
        raise InputError(problems)
    return [found[path] for path in sorted(found)]


def _expand(path: Path) -> list[Source]:
    if not path.is_dir():
        return [Source(path, path.name)]
    # In a folder, a .txt is more likely a note than a table.
    return [source for source in files_in(path) if suffix(source.path) in SUFFIXES and suffix(source.path) != ".txt"]


class _Bounded(io.RawIOBase):
    """A file's bytes, unpacked, within the size limits."""

    def __init__(self, path: Path, stream: io.BufferedIOBase) -> None:
        self._path, self._stream, self._read = path, stream, 0
        self._most = unpacked_limit(path)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        self._read += count
        if self._read > self._most:
            raise too_large(self._path)
        return count

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(2**18), b""))


def unpacked_limit(path: Path) -> int:
    return min(limits.UNPACKED_BYTES, max(limits.UNPACK_RATIO_FROM, path.stat().st_size * limits.UNPACK_RATIO))


def too_large(path: Path) -> InputError:
    most = f"{limits.UNPACKED_BYTES // 2**30} GiB, and {limits.UNPACK_RATIO} times the packed size"
    return refusal(path, f"too large when unpacked (the limit is {most}); split it, or unpack it first")


@contextmanager
def opened(path: Path) -> Generator[io.BufferedReader]:
    try:
        if path.stat().st_size > limits.UNPACKED_BYTES:
            raise too_large(path)
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield io.BufferedReader(_Bounded(path, stream))
    except (OSError, EOFError, zlib.error) as error:
        raise refusal(path, f"cannot be read: {getattr(error, 'strerror', None) or error}") from None


def pieces(text: io.TextIOBase) -> Iterator[str]:
    """A text in large runs of whole lines, so that a big file is never in memory as one string."""
    while piece := text.read(PIECE_CHARACTERS):
        yield piece + text.readline(limits.LINE_CHARACTERS + 1)


def split_lines(path: Path, text: str, first: int = 1) -> list[str]:
    lines = text.removesuffix("\n").split("\n")
    if len(text) > limits.LINE_CHARACTERS and len(longest := max(lines, key=len)) > limits.LINE_CHARACTERS:
        raise refusal(
            path, f"longer than the limit of {limits.LINE_CHARACTERS:,} characters", first + lines.index(longest)
        )
    return lines
