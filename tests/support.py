import itertools
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from sameware.flows import resolve

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "data/sample"
KIT = Path(os.environ.get("SAMEWARE_KIT") or ROOT.parent / "shared")
SAMEWARE = str(Path(sys.executable).with_name("sameware"))
needs_kit = pytest.mark.skipif(not (KIT / "data").is_dir(), reason=f"needs the public data sets in {KIT / 'data'}")
_numbers = itertools.count()


def mentions(name, count=1, doc=None, kind="Application_Usage", **relations):
    """`count` mentions, each in a document of its own unless `doc` is given."""
    given = [{"type": relation, "mention": text} for relation, text in relations.items()]
    ids = [f"t{next(_numbers)}" for _ in range(count)]
    return [
        {"mention": name, "mention_id": id, "docid": doc or f"d-{id}", "type": kind, "relations": given} for id in ids
    ]


def coined(count, first="q", seed=0):
    """Distinct made-up names that begin with one letter."""
    rng = random.Random(seed)
    return sorted({first + "".join(rng.choices("bcdfgklmnprstvz" + "aeiou" * 2, k=9)) for _ in range(count * 2)})[::2][
        :count
    ]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def resolve_rows(tmp_path, rows, **options):
    return resolve(write_jsonl(tmp_path / f"corpus-{next(_numbers)}.jsonl", rows), **options)


def partition(result):
    return sorted(map(sorted, result.clusters))


def spellings(result):
    return sorted(sorted(aliases) for aliases in result.entities["aliases"].to_list())


def entities_of(result, rows):
    ids = dict(result.mentions.select("source_id", "entity_id").rows())
    return {ids[row["mention_id"]] for row in rows}


def cli(*arguments, fails=False, **options):
    """What the command printed. It must not print a traceback."""
    done = subprocess.run([SAMEWARE, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode != 0) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


def ask(api, what, **body):
    response = httpx.post(f"{api}/{what}", json=body, trust_env=False, timeout=30)
    return response.raise_for_status().json()


def last_flow_run(api):
    return ask(api, "flow_runs/filter", sort="START_TIME_DESC", limit=1, flow_runs={"start_time": {"is_null_": False}})[
        0
    ]


def of_flow_run(api, what, flow_run):
    return ask(api, f"{what}/filter", flow_runs={"id": {"any_": [flow_run["id"]]}})


def opened(page, folder):
    """Open a report. The list collects errors, console messages and network requests."""
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: errors.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or errors.append(request.url)
    )
    page.goto((folder / "report.html").as_uri())
    page.wait_for_selector("[data-ready]")
    return errors
