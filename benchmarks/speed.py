"""Print the speed table. Usage: speed.py [SECTION...]; without any, all of them (about 25 minutes)."""

import json
import os
import random
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median

import inputs
import polars as pl
from kit import DATA, KIT, print_table

from sameware import flows
from sameware.flows.runtime.server import Server
from sameware.tasks.ingest.corpus import read_corpus
from sameware.tasks.ingest.sources import find_sources

SAMEWARE = Path(sys.executable).with_name("sameware")
_scratch = tempfile.TemporaryDirectory()
HERE = Path(_scratch.name)
OUT = HERE / "out"
os.environ |= {"SAMEWARE_CACHE_DIR": str(HERE / "cache"), "PREFECT_HOME": str(HERE / "prefect")}
os.environ.pop("PREFECT_API_URL", None)
Rows = Iterator[tuple[str, str]]


def seconds(work: Callable[[], object], times: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(times))


def command(*arguments: object, times: int = 1, check: bool = True) -> float:
    return seconds(lambda: subprocess.run([SAMEWARE, *map(str, arguments)], check=check, capture_output=True), times)


def cold(*arguments: object, program: object = SAMEWARE) -> tuple[float, float]:
    """Seconds and peak GiB over all processes, with an empty cache, as the kit's yardstick measures them."""
    return runpy.run_path(str(KIT / "bench/yardstick.py"))["run"]([str(program), *map(str, arguments)])


def run_json() -> dict:
    return json.loads((OUT / "run.json").read_bytes())


@cache
def kb() -> Path:
    somd = DATA / "somd/predicted"
    command("kb", "build", somd / "mentions.jsonl", "--labels", somd / "labels.json", "--out", HERE / "kb")
    return HERE / "kb"


@cache
def large() -> Path:
    return inputs.corpus(HERE / "large.jsonl", 219_950, seed=21)


@contextmanager
def server_running() -> Generator[None]:
    server = Server(ui_folder=str(HERE / "ui"))
    server.wait()
    os.environ["PREFECT_API_URL"] = server.api
    yield
    del os.environ["PREFECT_API_URL"]
    server.stop()


def against_the_yardstick(method: str) -> Rows:
    resolve = [SAMEWARE, "resolve", large(), "--kb", kb(), "--out", OUT, "--method", method]
    found = json.loads(subprocess.check_output([sys.executable, KIT / "bench/yardstick.py", large(), "--", *resolve]))
    figures = "{command_s} s, {peak_gib} GiB; yardstick {yardstick_s} s, {times_faster} times faster".format(**found)
    yield f"resolve 219,950 mentions, `{method}`, empty cache", figures
    yield (
        "... seconds per step",
        ", ".join(f"{name} {value:.1f}" for name, value in run_json()["seconds"].items() if value >= 0.3),
    )


def small() -> Rows:
    corpus = inputs.corpus(HERE / "small.jsonl", 750, seed=22, new_names=0.05)
    runs = [
        (
            cold("resolve", corpus, "--kb", kb(), "--out", OUT)[0],
            cold(Path(__file__).with_name("baseline.py"), corpus, kb(), HERE / "b.json", program=sys.executable)[0],
        )
        for _ in range(3)
    ]
    yield (
        "resolve 750 mentions, empty cache, no server",
        "{:.1f} s; plain baseline {:.1f} s".format(*map(median, zip(*runs, strict=True))),
    )
    other = inputs.corpus(HERE / "other.jsonl", 750, seed=23, new_names=0.05)
    yield (
        "... from Python: first call; then another corpus",
        "; ".join(f"{seconds(lambda c=c: flows.resolve(c, kb=kb())):.1f} s" for c in (corpus, other)),
    )
    yield (
        "`--help`; a wrong argument",
        f"{command('--help', times=5):.2f} s; {command('resolve', '--no', times=5, check=False):.2f} s",
    )


def served() -> Rows:
    resolve, home = ["resolve", large(), "--kb", kb(), "--out", OUT], HERE / "workspace"
    with server_running():
        shutil.rmtree(HERE / "cache")
        yield (
            "resolve 219,950, server running: cold; warm",
            f"{command(*resolve):.1f} s; {command(*resolve, times=3):.1f} s",
        )
        yield "... warm, from Python", f"{seconds(lambda: flows.resolve(large(), OUT, kb=kb()), 3):.1f} s"
        shutil.rmtree(HERE / "cache")
        shutil.copy(large(), flows.init(home, kb=kb()) / "inbox")
        first = command("update", home)
        inputs.corpus(home / "inbox/more.jsonl", 2200, seed=1, new_names=0.1)
        yield (
            "update, server running: cold; 1% added; nothing new",
            f"{first:.1f} s; {command('update', home):.1f} s; {command('update', home):.1f} s",
        )
    steps = flows.Result(home).run["seconds"]
    yield (
        "... seconds per step, 1% added",
        ", ".join(f"{name} {value:.1f}" for name, value in steps.items() if value >= 0.3),
    )
    yield "`status`", f"{command('status', home, times=5):.2f} s"
    gold = HERE / "gold.json"
    gold.write_text(
        json.dumps(
            flows.Result(OUT)
            .mentions.group_by(pl.col("mention").str.to_lowercase().str.head(7))
            .agg("mention_id")["mention_id"]
            .to_list()
        )
    )
    calls = {
        "evaluate": ((gold, OUT), lambda: flows.evaluate(gold, OUT)),
        "explain": ((OUT, "IBM SPSS", "Stata"), lambda: flows.explain(OUT, "IBM SPSS", "Stata")),
    }
    for name, (arguments, call) in calls.items():
        yield (
            f"`{name}` on that result: command; Python",
            f"{command(name, *arguments, times=3):.1f} s; {seconds(call, 3):.1f} s",
        )
    yield "report.html", f"{(OUT / 'report.html').stat().st_size / 1e6:.1f} MB"


def lookup() -> Rows:
    path, large_kb = inputs.registry(HERE / "registry.csv", 100_000), HERE / "registry-kb"
    yield "`kb import table`, 100,000 rows", f"{command('kb', 'import', 'table', path, '--out', large_kb):.0f} s"
    yield (
        "resolve 219,950 with that KB, empty cache",
        "{:.1f} s, {:.2f} GiB".format(*cold("resolve", large(), "--kb", large_kb, "--out", OUT)),
    )
    for size, folder in (("699", kb()), ("100,000", large_kb)):
        known = pl.read_parquet(folder / "aliases.parquet")["spelling"].to_list()
        longest = sorted(known, key=len)[-len(known) // 4 :]
        figures = [command("lookup", name, "--kb", folder, times=3) for name in (longest[0], "Zorblax")]
        yield f"`lookup` in {size} entities: a known spelling; an unknown one", "{:.1f} s; {:.1f} s".format(*figures)
        linker = flows.Linker(folder)
        linker.lookup("Zorblax")
        batches = [random.Random(0).sample(longest, min(len(longest), 10_000)), inputs.invented(10_000, 13)]
        rates = (len(names) / seconds(lambda linker=linker, names=names: linker.lookup(names)) for names in batches)
        yield "... distinct names a second from Python: known; unknown", "; ".join(f"{rate:,.0f}" for rate in rates)


def readers() -> Rows:
    for name, path in inputs.in_every_format(large(), HERE / "formats").items():
        yield (
            f"read 219,950 mentions: {name}",
            f"{seconds(lambda path=path: read_corpus(find_sources([path]), {})):.1f} s",
        )


def oversized() -> Rows:
    pl.DataFrame({"software": inputs.invented(50_000, 14, first="q")}).write_csv(HERE / "block.csv")
    whole, (block, *_) = cold("resolve", HERE / "block.csv", "--out", OUT), run_json()["blocks"]
    yield (
        f"one block of {block['size']:,} names, {block['path']} path",
        f"{block['seconds']:.0f} s, {block['peak_mib']:.0f} MiB; the run " + "{:.0f} s, {:.2f} GiB".format(*whole),
    )


def definitions() -> Rows:
    whole = cold(
        "definitions", "filter", inputs.definitions(HERE / "definitions.csv", 50_000), "--out", HERE / "judged"
    )
    embedding = json.loads((HERE / "judged/run.json").read_bytes())["seconds"]["embed"]
    yield (
        "`definitions filter`, 50,000 definitions",
        "{:.0f} s, {:.2f} GiB".format(*whole) + f"; embedding {embedding:.0f} s",
    )


def tenfold() -> Rows:
    corpus = inputs.corpus(HERE / "tenfold.jsonl", 2_200_000, seed=24)
    yield (
        "resolve 2.2 million mentions, empty cache",
        "{:.0f} s, {:.2f} GiB".format(*cold("resolve", corpus, "--kb", kb(), "--out", OUT)),
    )
    run = run_json()
    yield (
        "... seconds per step",
        ", ".join(f"{name} {value:.0f}" for name, value in run["seconds"].items() if value >= 1),
    )
    yield (
        "... spellings; largest block",
        f"{run['counts']['spellings']:,}; {max(block['size'] for block in run['blocks']):,}",
    )


SECTIONS = {"evidence": lambda: against_the_yardstick("evidence"), "paper": lambda: against_the_yardstick("paper")}
SECTIONS |= {section.__name__: section for section in (small, served, tenfold, oversized, definitions, readers, lookup)}

if __name__ == "__main__":
    print_table(["what", "measured"], (row for name in sys.argv[1:] or SECTIONS for row in SECTIONS[name]()))
