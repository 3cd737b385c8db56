import json
import os
import random

import polars as pl
import pytest
from support import (
    SAMPLE,
    ask,
    cli,
    mentions,
    of_flow_run,
    partition,
    read_jsonl,
    resolve_rows,
    spellings,
    write_jsonl,
)

from sameware.flows import SamewareError, evaluate, resolve
from sameware.flows.runtime.server import Server

METHODS = pytest.mark.parametrize("method", ["evidence", "paper"])


def test_the_sample_is_grouped_as_labelled(sample):
    assert partition(sample) == sorted(map(sorted, json.loads((SAMPLE / "labels.json").read_text())))


def test_the_tables_agree_with_each_other_and_with_the_input(sample):
    rows = read_jsonl(SAMPLE / "mentions.jsonl")
    assert sample.mentions.select("mention_id", "mention", "sentence").rows() == [
        (row["mention_id"], row["mention"], row["sentence"]) for row in rows
    ]
    assert sorted(map(sorted, sample.mentions.group_by("entity_id").agg("mention_id")["mention_id"])) == partition(
        sample
    )
    spss = sample.find("spss").row(0, named=True)
    assert (spss["name"], spss["mentions"], spss["developers"]) == ("SPSS", 39, ["IBM"])
    assert sample.run["counts"]["entities"] == len(sample.entities)
    assert sorted([*sample.run["files"], "run.json"]) == sorted(os.listdir(sample.folder))


@METHODS
@pytest.mark.parametrize("with_kb", [False, True])
@pytest.mark.parametrize("count", [0, 1, 500])
def test_none_one_or_many_identical_mentions(tmp_path, kb, method, with_kb, count):
    result = resolve_rows(tmp_path, mentions("Zorblax", count), method=method, kb=kb if with_kb else None)
    assert list(map(len, result.clusters)) == ([count] if count else [])


def test_a_corpus_that_the_kb_settles_needs_no_block(tmp_path, kb):
    result = resolve_rows(tmp_path, mentions("SPSS") + mentions("pasw statistics"), kb=kb)
    assert (len(result.clusters), result.run["blocks"]) == (1, [])


def test_signs_and_other_scripts_keep_names_apart(tmp_path):
    names = ["C", "C++", "C#", "统计", "分析", "Анализ", "تحليل", "???", "!!!"]
    result = resolve_rows(tmp_path, [row for name in names for row in mentions(name, 2)])
    assert spellings(result) == sorted([name] for name in names)


def test_relations_that_start_after_line_100_are_read(tmp_path):
    plain = [{"mention": "Zorblax", "mention_id": f"p{n}"} for n in range(120)]
    rows = plain + mentions("Quick Image Juggler", Abbreviation="QuIJ") + mentions("QuIJ")
    assert ["QuIJ", "Quick Image Juggler"] in spellings(resolve_rows(tmp_path, rows))


@METHODS
def test_order_workers_and_cache_never_change_the_grouping(tmp_path, kb, method, monkeypatch):
    expected = resolve(SAMPLE / "mentions.jsonl", kb=kb, method=method)
    rows = read_jsonl(SAMPLE / "mentions.jsonl")
    monkeypatch.setenv("SAMEWARE_CACHE_DIR", str(tmp_path / "cache"))
    for seed, workers in enumerate([2, 1, 2]):
        random.Random(seed).shuffle(rows)
        files = [write_jsonl(tmp_path / f"{seed}-{part}.jsonl", rows[part::3]) for part in range(3)]
        # Part of the corpus first, so that its vectors come from other batches.
        resolve(files[0], method=method, workers=workers)
        result = resolve(files[::-1], kb=kb, method=method, workers=workers)
        assert result.clusters == expected.clusters
        assert result.entities.equals(expected.entities)


def test_a_second_run_takes_every_block_from_the_cache(sample, kb):
    again = resolve(SAMPLE / "mentions.jsonl", kb=kb)
    assert {block["state"] for block in again.run["blocks"]} == {"cached"}
    assert "embed" not in again.run["seconds"]


def test_colliding_ids_get_their_corpus_as_a_prefix(tmp_path):
    files = [
        write_jsonl(tmp_path / f"{name}.jsonl", [{"mention": name, "mention_id": 1}]) for name in ("alpha", "beta")
    ]
    assert resolve(files).mentions.select("mention_id", "source_id").rows() == [("alpha:1", "1"), ("beta:1", "1")]


def test_a_new_result_replaces_the_old_and_keeps_the_users_files(tmp_path):
    out = tmp_path / "out [1]"
    resolve_rows(tmp_path, mentions("Alpha"), out=out, csv=True)
    (out / "notes.txt").write_text("mine")
    assert spellings(resolve_rows(tmp_path, mentions("Beta"), out=out)) == [["Beta"]]
    assert (out / "notes.txt").read_text() == "mine"
    assert not list(out.glob("*.csv"))


def test_a_folder_of_other_files_is_not_taken_for_the_output(tmp_path):
    (tmp_path / "run.json").write_text("{}")
    with pytest.raises(SamewareError, match="holds other files"):
        resolve(SAMPLE / "mentions.jsonl", tmp_path)


@pytest.mark.parametrize("settings", [{"treshold": 0.9}, {"threshold": 2}, {"method": "best"}, {"workers": 0}])
def test_a_wrong_setting_is_named(settings):
    with pytest.raises(SamewareError, match=next(iter(settings))):
        resolve(SAMPLE / "mentions.jsonl", **settings)


def test_without_a_server_and_offline_it_works_and_a_later_server_shows_every_task_run(
    tmp_path, monkeypatch, empty_cache
):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    monkeypatch.delenv("PREFECT_API_URL")
    # Nothing listens on this port, so any request that leaves loopback fails.
    offline = os.environ | dict.fromkeys(
        ["HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"], "http://127.0.0.1:9"
    )
    printed = cli("resolve", SAMPLE / "mentions.jsonl", "--out", tmp_path / "out", env=offline)
    assert printed.startswith("341 mentions in") and "prefect" not in printed.lower()
    run = json.loads((tmp_path / "out/run.json").read_text())
    server = Server()
    try:
        server.wait()
        (flow_run,) = ask(server.api, "flow_runs/filter")
        task_runs = of_flow_run(server.api, "task_runs", flow_run)
    finally:
        server.stop()
    assert {task_run["state_type"] for task_run in task_runs} == {"COMPLETED"}
    blocks = {f"hdbscan {block['block']} (size {block['size']})" for block in run["blocks"]}
    assert {task_run["name"] for task_run in task_runs} >= {"read", "names", "merge", "publish", *blocks}


def test_prefects_logs_appear_with_verbose(tmp_path):
    assert "Finished in state Completed" in cli(
        "resolve", SAMPLE / "mentions.jsonl", "--out", tmp_path / "o", "--verbose"
    )


def test_the_published_method_merges_what_the_default_keeps_apart(sample, kb):
    published = resolve(SAMPLE / "mentions.jsonl", kb=kb, method="paper")
    assert published.mentions.filter(pl.col("mention").is_in(["C", "C++", "C#"]))["entity_id"].n_unique() == 1
    assert set(published.mentions["reason"]) >= {"kb centroid", "canonical name", "hdbscan"}
    assert 0.5 < evaluate(SAMPLE / "labels.json", published).conll < evaluate(SAMPLE / "labels.json", sample).conll


def test_the_published_settings_differ_in_what_comes_first(tmp_path, kb):
    rows = mentions("SPSS")
    reasons = [
        resolve_rows(tmp_path, rows, kb=kb, method="paper", paper_setting=s).mentions["reason"][0]
        for s in ("small", "large")
    ]
    assert reasons == ["kb centroid", "kb alias"]


def test_the_published_method_splits_a_large_type_by_first_character(tmp_path):
    result = resolve_rows(tmp_path, mentions("Alpha", 2) + mentions("Beta", 2), method="paper", paper_block_mentions=3)
    assert {block["block"] for block in result.run["blocks"]} == {"Application_Usage/a", "Application_Usage/b"}
