"""The benchmark kit: public data sets and outside scripts, which are not part of this repository."""

import json
import os
import runpy
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KIT = Path(os.environ.get("SAMEWARE_KIT") or ROOT.parent / "shared").resolve()
DATA = KIT / "data"
if not DATA.is_dir():
    raise SystemExit(f"{DATA} is missing: set SAMEWARE_KIT to the folder that holds bench/ and data/")
JUDGE = runpy.run_path(str(KIT / "bench/judge.py"))


def read_jsonl(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_jsonl(path: Path, rows: Iterable[dict]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )
    print()
