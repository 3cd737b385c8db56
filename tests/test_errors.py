"""Bad input at the command line: a message that names file, line and cause, and no traceback."""

import json
import os
import shutil

import pytest
from support import SAMPLE, cli, mentions, write_jsonl

from sameware.tasks.embed.model import locate
from sameware.tasks.settings import DEFAULT_MODEL


def refused(tmp_path, *arguments, **options):
    printed = cli(*arguments, "--out", tmp_path / "out", fails=True, **options)
    assert not (tmp_path / "out").exists()
    return printed


def test_a_missing_file(tmp_path):
    assert "absent.jsonl: no such file" in refused(tmp_path, "resolve", "absent.jsonl")


def test_all_the_errors_of_a_file_come_together(tmp_path):
    lines = [
        '{"mention": "a", "mention_id": "x"}',
        "",
        '{"mention": "b",',
        "[1]",
        '{"mention": "c", "mention_id": "x"}',
    ]
    (tmp_path / "bad.jsonl").write_text("\n".join([*lines, '{"mention": "d", "relations": "none"}']))
    printed = refused(tmp_path, "resolve", tmp_path / "bad.jsonl")
    assert "bad.jsonl, line 3: broken JSON" in printed
    assert "line 4: not a JSON object" in printed
    assert "line 5: the id 'x' is already on a different mention, on line 1" in printed
    assert 'line 6: "relations" must be a list' in printed


def test_labels_that_name_unknown_ids(tmp_path):
    (tmp_path / "labels.json").write_text('[["m001"],\n["nobody"]]')
    printed = refused(tmp_path, "kb", "build", SAMPLE / "mentions.jsonl", "--labels", tmp_path / "labels.json")
    assert "labels.json, line 2: the id 'nobody' is not among the mentions" in printed


@pytest.fixture
def with_kb(tmp_path, kb):
    shutil.copytree(kb, tmp_path / "kb")
    return "resolve", write_jsonl(tmp_path / "c.jsonl", mentions("R")), "--kb", tmp_path / "kb"


def test_a_kb_of_a_newer_format(tmp_path, with_kb):
    manifest = tmp_path / "kb/kb.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    assert "KB format 99 is newer" in refused(tmp_path, *with_kb)


def test_a_damaged_kb(tmp_path, with_kb):
    (tmp_path / "kb/aliases.parquet").write_bytes(b"junk")
    assert "aliases.parquet: missing or damaged" in refused(tmp_path, *with_kb)


def test_a_kb_serves_a_copy_of_its_model_and_no_other(tmp_path, with_kb):
    model = shutil.copytree(locate(DEFAULT_MODEL).folder, tmp_path / "model")
    cli(*with_kb, "--model", model, "--out", tmp_path / "fine")
    with (model / "model.safetensors").open("r+b") as weights:
        weights.seek(-4, os.SEEK_END)
        weights.write(bytes(4))
    assert f"the KB was made with the model {DEFAULT_MODEL}" in refused(tmp_path, *with_kb, "--model", model)


def test_a_server_that_does_not_answer(tmp_path):
    environment = os.environ | {"PREFECT_API_URL": "http://127.0.0.1:9/api"}
    assert "does not answer" in refused(tmp_path, "resolve", SAMPLE / "mentions.jsonl", env=environment)
