"""One real Prefect server, one cache and one small KB for the whole test run."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Before Prefect is imported, so that no test touches the developer's own database or cache.
HOME = Path(tempfile.mkdtemp(prefix="sameware-tests-"))
os.environ |= {"PREFECT_HOME": str(HOME / "prefect"), "SAMEWARE_CACHE_DIR": str(HOME / "cache")}
os.environ.pop("PREFECT_API_URL", None)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def prefect_api():
    from sameware.flows.runtime.server import Server

    server = Server(ui_folder=str(HOME / "ui"))
    server.wait()
    os.environ["PREFECT_API_URL"] = server.api
    yield server.api
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all()
    APILogWorker.drain_all()
    server.stop()
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session")
def kb(prefect_api):
    from support import SAMPLE

    from sameware.flows import build_kb

    return build_kb(SAMPLE / "known_mentions.jsonl", HOME / "kb", labels=SAMPLE / "known_labels.json")


@pytest.fixture(scope="session")
def sample(kb):
    from support import SAMPLE

    from sameware.flows import resolve

    return resolve(SAMPLE / "mentions.jsonl", HOME / "sample", kb=kb)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEWARE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        yield browser.new_page(viewport={"width": 1300, "height": 1000})
        browser.close()
