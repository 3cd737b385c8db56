import json
import os
import signal
import socket
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import psutil
from support import ROOT, SAMEWARE, ask, cli, coined, eventually, mentions, of_flow_run, write_jsonl

from sameware.flows import Result, init, status


def test_serve_schedules_updates_shows_blocks_and_retries_from_the_ui(tmp_path, page):
    home = init(tmp_path / "ws", settle_seconds=0, block_seconds=0.15)
    write_jsonl(home / "inbox/a.jsonl", [mentions(name)[0] for name in [*coined(5000, "w"), "Alphora"]])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    ui, api = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{port}/api"
    environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
    environment["PREFECT_HOME"] = str(tmp_path / "prefect")
    hour = (datetime.now(UTC).hour + 12) % 24
    command = [SAMEWARE, "serve", home, "--port", str(port), "--cron", f"7 {hour} * * *"]
    serve = subprocess.Popen(command, env=environment, cwd=tmp_path, stdout=subprocess.PIPE, text=True)

    def runs_in(state):
        return ask(api, "flow_runs/filter", flow_runs={"state": {"type": {"any_": [state]}}})

    try:
        assert "now and at" in serve.stdout.readline() and ui in serve.stdout.readline()
        assert "served already" in cli("serve", home, fails=True)
        (failed,) = eventually(lambda: runs_in("FAILED"))
        assert eventually(lambda: runs_in("SCHEDULED"))[0]["next_scheduled_start_time"][11:16] == f"{hour:02}:07"
        config = home / "sameware.toml"
        config.write_text(config.read_text().replace("0.15", "60"))

        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{ui}/runs/flow-run/{failed['id']}?tab=Task+Runs")
        page.get_by_text("hdbscan Application/w (size 5000)").first.wait_for()
        page.get_by_role("button", name="Open menu").first.click()
        page.get_by_role("menuitem", name="Retry").click()
        page.get_by_role("alertdialog").get_by_role("button", name="Retry").click()
        assert eventually(lambda: runs_in("COMPLETED"))[0]["id"] == failed["id"]
        assert [url for url in requested if not url.startswith((ui, "data:", "blob:"))] == []
        computed = [block["block"] for block in Result(home).run["blocks"] if block["state"] != "cached"]
        assert computed == ["Application/w"]
        tables = [a for a in of_flow_run(api, "artifacts", failed) if a["key"] == "sameware-blocks"]
        assert {json.loads(table["data"])[0]["block"] for table in tables} == {"Application/w"}

        write_jsonl(home / "inbox/b.jsonl", mentions("Betanix"))
        cli("update", home, env=environment)
        assert len(runs_in("COMPLETED")) == 2
        (deployment,) = ask(api, "deployments/filter")
        ask(api, f"deployments/{deployment['id']}/create_flow_run")
        eventually(lambda: len(runs_in("COMPLETED")) == 3)
        children = psutil.Process(serve.pid).children(recursive=True)
        serve.send_signal(signal.SIGTERM)
        assert serve.wait(60) == 0
        assert psutil.wait_procs(children, timeout=10)[1] == []
    finally:
        serve.kill()


def test_a_wrong_schedule_is_refused(tmp_path):
    assert "schedule 'hourly'" in cli("serve", init(tmp_path / "ws"), "--cron", "hourly", fails=True)


def test_the_work_pool_deployment_runs(tmp_path):
    home = init(tmp_path / "ws", settle_seconds=0)
    write_jsonl(home / "inbox/a.jsonl", mentions("Alphora"))
    environment = os.environ | {"SAMEWARE_WORKSPACE": str(home), "SAMEWARE_WORK_POOL": "pool"}

    def prefect(*arguments):
        subprocess.run(
            [Path(sys.executable).with_name("prefect"), "--no-prompt", *arguments],
            env=environment,
            cwd=tmp_path,
            check=True,
            timeout=200,
        )

    prefect("work-pool", "create", "pool", "--type", "process")
    prefect("deploy", "--prefect-file", ROOT / "deployments/prefect.yaml", "--name", "update")
    prefect("deployment", "run", "sameware update/update")
    prefect("worker", "start", "--pool", "pool", "--run-once")
    assert status(home).runs[-1]["state"] == "completed" and len(Result(home).mentions) == 1
