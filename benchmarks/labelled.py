"""The labelled sets, their folds, and scorers that have not seen the fold that they are scored on."""

import csv
import functools
import json
import tempfile
import zlib
from pathlib import Path

import polars as pl
from kit import DATA, ROOT, read_jsonl, write_jsonl

from sameware.flows import build_kb
from sameware.flows.api.scoring import labelled_pairs

FOLDS = range(5)
_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)
# Each set's mentions, and the clean set that gives its labels and its KB.
SOMD = {
    "gold": ("gold/mentions.jsonl", "gold"),
    "predicted": ("predicted/mentions.jsonl", "predicted"),
    "noise": ("gold/mentions_boundary_noise.jsonl", "gold"),
}
PAIRS, CRAN = DATA / "name_pairs", DATA / "packages/cran.jsonl"


def fold(text: str) -> int:
    return zlib.crc32(text.encode()) % len(FOLDS)


def labelled_files(name: str, rows: list[dict], clusters: list[list[str]]) -> tuple[Path, Path]:
    ids = {row["mention_id"] for row in rows}
    labels = SCRATCH / f"{name}.json"
    labels.write_text(json.dumps([kept for cluster in clusters if (kept := [id for id in cluster if id in ids])]))
    return write_jsonl(SCRATCH / f"{name}.jsonl", rows), labels


@functools.cache
def somd(name: str, k: int | None, inside: bool) -> tuple[Path, Path]:
    """The mentions and labels of fold k, or of all the other folds."""
    file, clean = SOMD[name]
    rows = [row for row in read_jsonl(DATA / "somd" / file) if (fold(row["docid"]) == k) == inside]
    return labelled_files(f"{name}-{k}-{inside}", rows, json.loads((DATA / "somd" / clean / "labels.json").read_text()))


@functools.cache
def somd_kb(name: str, k: int | None) -> Path:
    mentions, labels = somd(name, k, inside=False)
    return build_kb(mentions, SCRATCH / f"kb-{name}-{k}", labels=labels)


@functools.cache
def pair_rows() -> list[dict]:
    """The curated pairs, each with the fold of its head name."""
    names = {row["mention_id"]: row["mention"] for row in read_jsonl(PAIRS / "mentions.jsonl")}
    with (PAIRS / "pairs.csv").open(encoding="utf-8", newline="") as file:
        return [row | {"head": names[row["a"]], "name": names[row["b"]], "fold": fold(names[row["a"]])} for row in csv.DictReader(file)]


@functools.cache
def _somd_examples(name: str, k: int | None) -> pl.DataFrame:
    return labelled_pairs(*somd(name, k, inside=False))


@functools.cache
def _pair_examples() -> pl.DataFrame:
    return labelled_pairs(PAIRS / "mentions.jsonl", PAIRS / "pairs.csv")


@functools.cache
def _cran_examples() -> pl.DataFrame:
    """All distinct. Once with one mention each, and once as often as papers name them, for the frequency contrast."""
    rows = read_jsonl(CRAN)
    counts = dict(pl.read_csv(DATA / "names.csv").rows())
    copies = [[row | dict.fromkeys(["mention_id", "docid"], f"{row['mention_id']}-{n}") for n in range(min(counts.get(row["mention"], 1), 50))] for row in rows]
    once = labelled_files("cran", rows, [[row["mention_id"]] for row in rows])
    often = labelled_files("cran-often", [row for group in copies for row in group], [[row["mention_id"] for row in group] for group in copies])
    return pl.concat([labelled_pairs(*once), labelled_pairs(*often)]).unique(maintain_order=True)


@functools.cache
def _own_examples() -> pl.DataFrame:
    return labelled_pairs(ROOT / "data/training/mentions.jsonl", ROOT / "data/training/labels.json")


def examples(scored: str | None = None, k: int | None = None) -> pl.DataFrame:
    """Everything but fold k of the set that is scored. gold and predicted share papers, so neither trains for the other."""
    if scored in SOMD:
        parts = [_somd_examples(name, k) for name in SOMD if SOMD[name][1] == SOMD[scored][1]]
    else:
        parts = [_somd_examples(name, None) for name in SOMD]
    parts += [_pair_examples(), _cran_examples(), _own_examples()]
    held = set()
    if scored == "pairs":
        held = {row[side].lower() for row in pair_rows() if row["fold"] == k for side in ("head", "name")}
    elif scored == "cran":
        held = {row["mention"].lower() for row in read_jsonl(CRAN) if fold(row["mention"]) == k}
    return pl.concat(parts).filter(~pl.col(side).str.to_lowercase().is_in(held) for side in "ab")
