"""Real processes are killed here."""

import json
import os
import resource
import subprocess
import threading
import uuid

import psutil
import pytest
from support import (
    SAMEWARE,
    SAMPLE,
    cli,
    coined,
    eventually,
    last_flow_run,
    mentions,
    of_flow_run,
    partition,
    write_jsonl,
)

from sameware.flows import Result, SamewareError, init, resolve, retry, update
from sameware.tasks import workers
from sameware.tasks.cluster.outcome import BlockError
from sameware.tasks.settings import Limits


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """One block that takes a while, and two that take no time."""
    names = [*coined(5000), "Alphora", "Alphorb", "Betanix"]
    return write_jsonl(tmp_path_factory.mktemp("large") / "corpus.jsonl", [mentions(name)[0] for name in names])


@pytest.fixture(scope="module")
def undisturbed(corpus):
    return partition(resolve(corpus))


@pytest.fixture
def no_blocks_cached(undisturbed):
    """The embeddings stay."""
    for key in os.scandir(os.environ["SAMEWARE_CACHE_DIR"] + "/keys"):
        os.unlink(key)


def states(blocks):
    return {block["block"]: (block["state"], block["attempts"], block["path"]) for block in blocks}


@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("--block-seconds", 0.15, "time limit"), ("--block-memory-gib", 0.02, "memory limit")]
)
def test_a_block_past_its_limit_fails_alone_and_retry_finishes_the_run(
    tmp_path, corpus, undisturbed, no_blocks_cached, prefect_api, limit, value, cause
):
    out = tmp_path / "out"
    resolve(SAMPLE / "known_mentions.jsonl", out)
    printed = cli("resolve", corpus, "--out", out, limit, value, fails=True)
    assert (
        f"block Application/q (5,000 names) failed: passed the {cause}" in printed
        and f"sameware retry {out}" in printed
    )
    assert len(Result(out).mentions) == 28
    flow_run = last_flow_run(prefect_api)
    artifacts = {artifact["key"]: artifact["data"] for artifact in of_flow_run(prefect_api, "artifacts", flow_run)}
    assert flow_run["state_type"] == "FAILED" and "blocks failed: 1" in artifacts["sameware-summary"]
    table = states(json.loads(artifacts["sameware-blocks"]))
    assert (table["Application/q"], table["Application/a"]) == (("failed", 2, "linear"), ("completed", 1, "dense"))
    assert "no failed block is named" in cli("retry", out, "--block", "Application/a", fails=True)
    cli("retry", out, "--block", "Application/q", limit, 60)
    result = Result(out)
    assert [block["block"] for block in result.run["blocks"] if block["state"] != "cached"] == ["Application/q"]
    assert partition(result) == undisturbed and "embed" not in result.run["seconds"]
    assert "no failed run" in cli("retry", out, fails=True)


def test_a_killed_worker_costs_one_attempt_of_one_block(corpus, undisturbed, no_blocks_cached):
    def kill_the_busy_worker():
        eventually(
            lambda: next((w for w in list(workers._borrowed) if w.peak_bytes > 30 * 2**20), None)
        )._process.kill()

    for worker in workers._workers:
        worker.peak_bytes = 0
    (killer := threading.Thread(target=kill_the_busy_worker)).start()
    result = resolve(corpus, workers=2)
    killer.join()
    assert states(result.run["blocks"]) == {
        "Application/q": ("completed", 2, "linear"),
        "Application/a": ("completed", 1, "dense"),
        "Application/b": ("completed", 1, "dense"),
    }
    assert partition(result) == undisturbed


def test_the_planner_sends_an_oversized_block_down_the_linear_path(corpus, undisturbed, no_blocks_cached):
    result = resolve(corpus, block_memory_gib=0.2)
    assert states(result.run["blocks"])["Application/q"] == ("completed", 1, "linear")
    assert partition(result) == undisturbed


def test_a_crash_is_reported_and_the_next_call_gets_a_new_worker():
    setup = workers.Call("os", "getpid")
    with workers.borrow(1, setup) as worker, pytest.raises(SamewareError, match="crashed or was killed"):
        worker.run(workers.Call("os", "_exit", (3,)), Limits())
    with workers.borrow(1, setup) as worker:
        assert worker.run(workers.Call("math", "sqrt", (9,))) == 3


def test_a_workspace_is_retried_with_the_limits_of_its_settings(tmp_path, corpus, no_blocks_cached):
    home = init(tmp_path / "ws", settle_seconds=0, block_seconds=0.15)
    os.link(corpus, home / "inbox/corpus.jsonl")
    with pytest.raises(BlockError, match="sameware retry"):
        update(home)
    assert not (home / "current").exists() and "block Application/q" in cli("status", home)
    config = home / "sameware.toml"
    config.write_text(config.read_text().replace("0.15", "60"))
    assert states(retry(home).run["blocks"])["Application/a"][0] == "cached"


def processes_with(mark):
    return [
        p
        for p in psutil.process_iter(["environ", "status"])
        if mark in (p.info["environ"] or {}).values() and p.info["status"] != "zombie"
    ]


def test_after_kill_9_at_any_step_nothing_is_left_running_and_the_next_run_is_right(tmp_path, sample, kb, empty_cache):
    home, mark = init(tmp_path / "ws", kb=kb, settle_seconds=0), uuid.uuid4().hex
    (home / "inbox/a.jsonl").write_bytes((SAMPLE / "mentions.jsonl").read_bytes())
    environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"} | {"MARK": mark}
    environment["PREFECT_HOME"] = str(tmp_path / "prefect")
    moments = [
        lambda: list(home.glob("state/corpora/*")),
        lambda: list(empty_cache.glob("vectors-*/*")),
        lambda: len(list(empty_cache.glob("keys/*"))) > 12,
        lambda: list(home.glob("results/*")),
    ]
    for moment in moments:
        process = subprocess.Popen([SAMEWARE, "update", home], env=environment, stderr=subprocess.DEVNULL)
        eventually(moment)
        process.kill()
        process.wait()
        eventually(lambda: not processes_with(mark), 20)
        assert not (home / "current").exists() or len(Result(home).mentions) == 341
    done = update(home)
    assert sorted(sorted(id[2:] for id in cluster) for cluster in done.result.clusters) == partition(sample)
    assert "interrupted" in {run["state"] for run in done.status.runs}


def test_a_damaged_cache_is_noticed(sample, kb, empty_cache):
    resolve(SAMPLE / "mentions.jsonl", kb=kb)
    for pattern in ("**/*.parquet", "keys/*"):
        for path in empty_cache.glob(pattern):
            data = bytearray(path.read_bytes())
            data[len(data) // 2] ^= 1
            path.write_bytes(data)
        assert resolve(SAMPLE / "mentions.jsonl", kb=kb).clusters == sample.clusters


def test_a_write_that_fails_leaves_the_old_result(tmp_path, corpus, undisturbed):
    """A file size limit stands in for a full disk. Everything is cached, so the write that fails is the result's."""
    out = tmp_path / "out"
    resolve(corpus)
    resolve(SAMPLE / "known_mentions.jsonl", out)
    printed = cli(
        "resolve",
        corpus,
        "--out",
        out,
        fails=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
    )
    assert "File too large" in printed and len(Result(out).mentions) == 28
    assert partition(resolve(corpus, out)) == undisturbed


def test_two_runs_share_one_empty_cache(tmp_path, sample, kb, empty_cache):
    commands = [[SAMEWARE, "resolve", SAMPLE / "mentions.jsonl", "--kb", kb, "--out", tmp_path / name] for name in "ab"]
    assert [process.wait() for process in list(map(subprocess.Popen, commands))] == [0, 0]
    assert Result(tmp_path / "a").clusters == Result(tmp_path / "b").clusters == sample.clusters
