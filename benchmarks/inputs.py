"""Inputs for timing. Their seeds are not those that anything was tuned on."""

import gzip
import json
import random
import subprocess
import sys
from pathlib import Path

import polars as pl
from kit import DATA, KIT, read_jsonl


def corpus(path: Path, mentions: int, seed: int, new_names: float = 0.0) -> Path:
    options = ["--mentions", mentions, "--seed", seed, "--new-names", new_names]
    subprocess.run([sys.executable, KIT / "bench/make_corpus.py", path, *map(str, options)], check=True)
    return path


def invented(count: int, seed: int, first: str = "") -> list[str]:
    """Distinct names, each made of the halves of two real ones."""
    rng, real = (
        random.Random(seed),
        [name for name in pl.read_csv(DATA / "names.csv")["name"] if name and name.isascii() and name.isalpha()],
    )
    names: dict[str, str] = {}
    while len(names) < count:
        head, tail = rng.choice(real), rng.choice(real)
        name = first + head[: len(head) // 2 + 1] + tail[len(tail) // 2 :]
        names.setdefault(name.lower(), name)
    return list(names.values())


def registry(path: Path, count: int) -> Path:
    table = pl.DataFrame({"name": invented(count, 11)}).with_row_index("identifier")
    table.with_columns(url="https://registry.example/" + pl.col("name")).write_csv(path)
    return path


def definitions(path: Path, count: int) -> Path:
    """Real definitions, most with a word or two changed, in papers of 50."""
    rng, real = random.Random(12), [row for file in sorted(DATA.glob("definitions/*")) for row in read_jsonl(file)]
    words, rows = sorted({word for row in real for word in row["definition"].split()}), []
    for number, row in enumerate(rng.choices(real, k=count)):
        text = row["definition"].split()
        for _ in range(rng.choice((0, 1, 1, 2))):
            text.insert(rng.randrange(len(text) + 1), rng.choice(words))
        rows.append({"paper": f"p{number // 50}", "symbol": row["symbol"], "definition": " ".join(text)})
    pl.DataFrame(rows).write_csv(path)
    return path


def in_every_format(jsonl: Path, folder: Path) -> dict[str, Path]:
    folder.mkdir()
    records = read_jsonl(jsonl)
    version = pl.col("relations").list.first().struct.field("mention")
    table = pl.read_ndjson(jsonl).select(
        "docid", "type", "sentence", software="mention", version=version, year=2000 + pl.col("start") % 20
    )
    (folder / "a.json").write_text(json.dumps(records))
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(jsonl.read_bytes(), 1))
    table.write_csv(folder / "a.csv")
    table.write_excel(folder / "a.xlsx")
    czi = table.select(
        pl.col("software", "version"),
        doi="10.1000/" + pl.col("docid"),
        pubdate="year",
        text="sentence",
        ID=1,
        curation_label=None,
    )
    czi.with_columns(pl.col(pl.String).str.replace_all(r"\s", " ")).write_csv(
        folder / "czi.tsv", separator="\t", quote_style="never"
    )
    softcite = {
        "software": "software_normalized",
        "version": "version_normalized",
        "sentence": "context_full_text",
        "docid": "paper_id",
    }
    table.select(*softcite).rename(softcite).with_row_index("software_mention_id").write_parquet(folder / "a.parquet")
    for kind in ("softcite", "jsonl", "csv"):
        (folder / kind).mkdir()
    for at in range(0, len(records), 10):
        part = records[at : at + 10]
        found = [
            {"software-name": {"rawForm": r["mention"], "offsetStart": r["start"]}, "context": r["sentence"]}
            for r in part
        ]
        (folder / f"softcite/{at}.software.json").write_text(
            json.dumps({"application": "software-mentions", "mentions": found})
        )
        (folder / f"jsonl/{at}.jsonl").write_text("\n".join(map(json.dumps, part)))
        table.slice(at, 10).write_csv(folder / f"csv/{at}.csv")
    files = {
        "JSON array": "a.json",
        "JSONL, gzip": "a.jsonl.gz",
        "CSV": "a.csv",
        "CZI TSV": "czi.tsv",
        "xlsx": "a.xlsx",
        "Softcite Parquet": "a.parquet",
    }
    files |= {f"{kind} files of 10 mentions": kind.lower() for kind in ("Softcite", "JSONL", "CSV")}
    return {"JSONL": jsonl} | {name: folder / file for name, file in files.items()}
