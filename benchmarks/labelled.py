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
        return [
            row | {"head": names[row["a"]], "name": names[row["b"]], "fold": fold(names[row["a"]])}
            for row in csv.DictReader(file)
        ]


@functools.cache
def _somd_examples(name: str, k: int | None) -> pl.DataFrame:
    return labelled_pairs(*somd(name, k, inside=False))


@functools.cache
def _pair_examples() -> pl.DataFrame:
    return labelled_pairs(PAIRS / "mentions.jsonl", PAIRS / "pairs.csv")


def _listed(name: str, listed: list[dict]) -> pl.DataFrame:
    """From rows of entity, name, documents, type and relations."""
    rows, clusters = [], {}
    for number, row in enumerate(listed):
        relations = [
            {"type": kind, "mention": row[kind]} for kind in ("Developer", "URL", "Abbreviation") if row.get(kind)
        ]
        for copy in range(row["documents"]):
            id = f"{number}-{copy}"
            given = relations if copy % 2 == 0 else []
            rows.append(
                {"mention": row["name"], "mention_id": id, "docid": id, "type": row["type"], "relations": given}
            )
            clusters.setdefault(row["entity"], []).append(id)
    return labelled_pairs(*labelled_files(name, rows, list(clusters.values())))


@functools.cache
def _listed_examples() -> pl.DataFrame:
    """The public sets lack look-alikes at the frequencies of a large corpus, so these add them."""
    own = pl.read_csv(ROOT / "data/training.csv").to_dicts()
    packages = [
        {"entity": row["mention"], "name": row["mention"], "documents": 1, "type": "Application"}
        for row in read_jsonl(CRAN)
    ]
    counts, ours = dict(pl.read_csv(DATA / "names.csv").rows()), {row["name"].lower() for row in own}
    cited = [
        row | {"documents": min(counts.get(row["name"], 1), 50)} for row in packages if row["name"].lower() not in ours
    ]
    # The second time with names alone, as most tables give them.
    bare = [{name: row[name] for name in ("entity", "name", "documents")} | {"type": "Application"} for row in own]
    return pl.concat([_listed("cran", packages), _listed("own", own), _listed("both", bare + cited)])


def examples(scored: str | None = None, k: int | None = None) -> pl.DataFrame:
    """All but fold k of the scored set. gold and predicted share papers, so neither trains for the other."""
    if scored in SOMD:
        parts = [_somd_examples(name, k) for name in SOMD if SOMD[name][1] == SOMD[scored][1]]
    else:
        parts = [_somd_examples(name, None) for name in SOMD]
    parts += [_pair_examples(), _listed_examples()]
    held = set()
    if scored == "pairs":
        held = {row[side].lower() for row in pair_rows() if row["fold"] == k for side in ("head", "name")}
    elif scored == "cran":
        held = {row["mention"].lower() for row in read_jsonl(CRAN) if fold(row["mention"]) == k}
    return pl.concat(parts).filter(~pl.col(side).str.to_lowercase().is_in(held) for side in "ab")
