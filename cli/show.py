"""Printing. Names come from corpora, so control characters in them must not reach the terminal."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    print(CONTROL.sub(" ", text), flush=True)


def warn(text: str) -> None:
    print(CONTROL.sub(" ", text), file=sys.stderr, flush=True)


def say_json(value: Any) -> None:
    print(
        json.dumps(
            value, indent=1, default=lambda item: asdict(item) if hasattr(item, "__dataclass_fields__") else str(item)
        )
    )


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers to the right, text to the left."""
    rows = list(rows)
    numeric = [any(isinstance(row[at], int | float) for row in rows) for at in range(len(header))]
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (c.rjust(w) if n else c.ljust(w) for c, w, n in zip(row, widths, numeric, strict=True))
        say("  " + "  ".join(padded).rstrip())


def say_skipped(lines_by_file: dict[str, list[int]], lacking: str) -> None:
    for file, lines in list(lines_by_file.items())[:10]:
        say(f"{file}: skipped {count(len(lines), 'row')} without a {lacking}, at line {some(lines, 8)}")
    if len(lines_by_file) > 10:
        say(f"... and in {count(len(lines_by_file) - 10, 'more file')}; run.json lists them all")


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def some(items: Sequence[object], most: int) -> str:
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else " ".join(str(value).split())
