"""Digests, and writes that a killed process cannot leave half done."""

import ctypes
import hashlib
import json
import os
import shutil
import sys
import uuid
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from .errors import refusal


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path) -> Generator[Path]:
    """A scratch path that takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(value, indent=1, default=str) + "\n", encoding="utf-8")


def read_manifest(path: Path, what: str, newest: int) -> dict[str, Any]:
    """The JSON file that says what a stored folder is, and in which format."""
    try:
        manifest = json.loads(path.read_bytes())
        version = int(manifest["format_version"])
    except (FileNotFoundError, NotADirectoryError):
        raise refusal(path.parent, f"not a sameware {what}: there is no {path.name}") from None
    except (ValueError, KeyError, TypeError):
        raise refusal(path, f"damaged, or not part of a sameware {what}") from None
    check_format(path, what, version, newest)
    return manifest


def check_format(path: Path, what: str, version: int, newest: int) -> None:
    if version > newest:
        raise refusal(path, f"{what} format {version} is newer than this sameware reads ({newest}); upgrade sameware")


def check_replaceable(folder: Path, marker: str) -> None:
    """Refuse a target that holds somebody else's files, or that cannot be swapped."""
    if folder.exists() and not folder.is_dir():
        raise refusal(folder, "is a file; the output needs a folder")
    if folder.is_mount() or Path.cwd().is_relative_to(folder):
        raise refusal(folder, "the output folder is replaced whole, which cannot be done here; name a subfolder")
    if folder.is_dir() and not _is_manifest(folder / marker) and any(n[0] != "." for n in os.listdir(folder)):
        raise refusal(folder, "holds other files and no earlier output of this kind; name a new or empty folder")


@contextmanager
def replacing_folder(folder: Path, marker: str) -> Generator[Path]:
    """A scratch folder that takes the place of `folder` in one step. Files that the user put there are kept.

    The block writes `marker`, a manifest whose "files" lists the rest of what it wrote.
    """
    check_replaceable(folder, marker)
    folder.mkdir(parents=True, exist_ok=True)
    scratch = folder.with_name(f".{folder.name}.new")
    with FileLock(folder.with_name(f".{folder.name}.lock")):
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
            ours = json.loads((folder / marker).read_bytes())["files"] if _is_manifest(folder / marker) else []
            skipped = {*ours, *os.listdir(scratch)}
            shutil.copytree(
                folder,
                scratch,
                symlinks=True,
                dirs_exist_ok=True,
                ignore=lambda parent, _: skipped if Path(parent) == folder else (),
            )
            sync(scratch)
            _exchange(scratch, folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def sync(folder: Path) -> None:
    for path in filter(Path.is_file, folder.iterdir()):
        with path.open("rb") as file:
            os.fsync(file.fileno())


def _is_manifest(path: Path) -> bool:
    try:
        return {"format_version", "files"} <= set(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return False


def _exchange(new: Path, old: Path) -> None:
    libc, here, swap = ctypes.CDLL(None), -100, 2
    if sys.platform == "darwin":
        failed = libc.renamex_np(bytes(new), bytes(old), swap)
    else:
        failed = not hasattr(libc, "renameat2") or libc.renameat2(here, bytes(new), here, bytes(old), swap)
    if failed:
        # Network file systems cannot swap. The folder is then absent for a moment, but never mixed.
        aside = old.rename(old.with_name(f".{old.name}.{uuid.uuid4().hex}.old"))
        new.rename(old)
        aside.rename(new)
