"""What users stored with a released version must open in every later one. Never regenerate these copies."""

import shutil

import pytest
from support import ROOT, mentions, write_jsonl

from sameware.flows import Result, explain, import_result, lookup, status, update
from sameware.tasks.definitions.folder import DefinitionResult


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests/stored/format-1", tmp_path / "stored", symlinks=True)


def test_the_kb(stored):
    assert lookup(["pasw statistics", "MATLAAB"], stored / "kb")["entity"].to_list() == ["SPSS", "MATLAB"]


def test_the_result(stored):
    result = Result(stored / "workspace/current")
    assert result.entities.select("entity_id", "name", "mentions").rows() == [
        ("E000001", "SPSS", 3),
        ("E000002", "Alphora", 2),
    ]
    assert explain(result, "IBM SPSS", "SPSS").together
    assert lookup("Betanix", import_result(result, stored / "next"))["entity"][0] == "Alphora"


def test_the_definitions(stored):
    assert DefinitionResult(stored / "definitions").candidates["equivalent"].to_list() == [True]


def test_the_workspace_keeps_its_ids_decisions_and_last_good_copies(stored):
    home = stored / "workspace"
    assert status(home).current == "000001"
    (home / "inbox/first.csv").write_text("broken")
    write_jsonl(home / "inbox/second.jsonl", mentions("Gammora", 9))
    entities = update(home).result.entities.select("entity_id", "name", "mentions").sort("entity_id").rows()
    assert entities == [("E000001", "SPSS", 3), ("E000002", "Alphora", 2), ("E000003", "Gammora", 9)]
