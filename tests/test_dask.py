import os
import subprocess
import sys
import threading
from pathlib import Path

import psutil
from support import SAMPLE, coined, eventually, mentions, partition, read_jsonl, write_jsonl

from sameware.flows import resolve

DASK = Path(sys.executable).with_name("dask")


def test_a_cluster_that_loses_a_worker_gives_the_same_result(tmp_path, kb, monkeypatch):
    from distributed import Client

    rows = read_jsonl(SAMPLE / "mentions.jsonl") + [mentions(name)[0] for name in coined(5000)]
    corpus, address = write_jsonl(tmp_path / "corpus.jsonl", rows), tmp_path / "scheduler.json"
    expected = partition(resolve(corpus, kb=kb))
    monkeypatch.setenv("SAMEWARE_CACHE_DIR", str(tmp_path / "shared"))
    common = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        address,
    ]
    processes = [subprocess.Popen([DASK, "scheduler", "--port", "0", *common])]
    processes += [subprocess.Popen([DASK, "worker", "--nthreads", "1", *common], cwd=tmp_path) for _ in range(2)]
    killed = []

    def kill_a_busy_worker(client):
        busy = eventually(lambda: next((worker for worker, keys in client.processing().items() if keys), None))
        victim = psutil.Process(client.run(os.getpid, workers=[busy])[busy])
        eventually(victim.children)
        killed.extend([victim.parent(), victim, *victim.children()])
        for process in killed[:2]:
            process.kill()

    try:
        with Client(scheduler_file=address) as client:
            client.wait_for_workers(2, timeout=90)
            (killer := threading.Thread(target=kill_a_busy_worker, args=[client])).start()
            result = resolve(corpus, kb=kb, dask=client.scheduler.address, workers=2)
            killer.join()
            assert killed and len(client.nthreads()) == 1
    finally:
        for process in processes:
            process.terminate()
    assert partition(result) == expected
    assert "embed" in result.run["seconds"] and result.run["blocks"][0]["state"] == "completed"
    eventually(lambda: not any(p.is_running() and p.status() != "zombie" for p in killed), 20)
