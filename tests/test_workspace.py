import json
import os
import shutil
import subprocess
import threading

import polars as pl
import pytest
from support import SAMEWARE, SAMPLE, cli, mentions, partition, read_jsonl, spellings, write_jsonl

from sameware.flows import Result, SamewareError, init, resolve, status, update


@pytest.fixture
def home(tmp_path):
    return init(tmp_path / "ws", settle_seconds=0, keep=2)


def deliver(home, name, rows):
    return write_jsonl(home / "inbox" / name, rows)


def ids(done):
    return dict(done.result.entities.select("name", "entity_id").rows())


def changes(done):
    return sorted(done.result.table("changes", "change", "name", "other_name").rows(), key=str)


def test_updates_group_as_one_fresh_run_does_and_leave_the_inbox_alone(tmp_path, kb):
    home, rows = init(tmp_path / "ws", kb=kb, settle_seconds=0), read_jsonl(SAMPLE / "mentions.jsonl")
    for name, part in (("a", rows[:150]), ("b", rows[150:200]), ("c", mentions("Gone", 3)), ("b", rows[150:])):
        deliver(home, f"{name}.jsonl", part)
        update(home)
    (home / "inbox/c.jsonl").unlink()
    before = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in (home / "inbox").iterdir()}
    result = update(home).result
    assert sorted(sorted(id.split(":")[1] for id in c) for c in result.clusters) == partition(
        resolve(home / "inbox", kb=kb)
    )
    assert result.mentions["mention_id"][0] == "a:m001"
    assert before == {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in (home / "inbox").iterdir()}


def test_only_what_is_new_is_computed(home):
    first = deliver(home, "a.jsonl", mentions("Alphora") + mentions("Betanix"))
    update(home)
    os.utime(first)
    assert not update(home).published and not update(home).published
    deliver(home, "b.jsonl", mentions("Betazoid"))
    blocks = {block["block"]: block["state"] for block in update(home).result.run["blocks"]}
    assert blocks["Application/a"] == "cached"
    assert [run["state"] for run in status(home).runs] == ["completed", "unchanged", "completed"]


def test_a_bad_file_is_named_keeps_its_mentions_and_holds_up_nothing(home, empty_cache):
    deliver(home, "a.jsonl", mentions("Alphora"))
    update(home)
    shutil.rmtree(empty_cache)
    (home / "inbox/a.jsonl").write_text('{"mention": "cut off')
    (home / "inbox/photo.png").write_bytes(b"\x89PNG")
    deliver(home, "b.jsonl", mentions("Betanix"))
    assert "a.jsonl, line 1: broken JSON" in cli("update", home)
    assert spellings(Result(home)) == [["Alphora"], ["Betanix"]]
    assert "photo.png: not a known kind of file" in cli("status", home)
    (home / "inbox/a.jsonl").write_text("\n")
    assert "is now empty" in update(home).status.bad_files["a.jsonl"]
    deliver(home, "a.jsonl", mentions("Gammora"))
    done = update(home)
    assert spellings(done.result) == [["Betanix"], ["Gammora"]] and list(done.status.bad_files) == ["photo.png"]


def test_a_file_that_is_being_copied_waits(home):
    deliver(home, "b.jsonl.part", mentions("Betanix"))
    with (home / "inbox/a.jsonl").open("w") as file:
        print(json.dumps(mentions("Alphora")[0]), file=file, flush=True)
        done = update(home)
        assert (done.result.clusters, done.status.waiting) == ([], ["a.jsonl", "b.jsonl.part"])
    assert spellings(update(home).result) == [["Alphora"]]


def test_a_file_that_grows_during_the_wait_waits_too(home):
    path, stop = deliver(home, "a.jsonl", []), threading.Event()

    def grow():
        while not stop.wait(0.05):
            with path.open("a") as file:
                print(json.dumps(mentions("Alphora")[0]), file=file)

    (thread := threading.Thread(target=grow)).start()
    done = update(home, settle_seconds=1)
    stop.set()
    thread.join()
    assert (done.result.clusters, done.status.waiting) == ([], ["a.jsonl"])


def test_a_paper_delivered_again_counts_once_from_the_newest_file(home):
    (home / "inbox/z.csv").write_text(
        "pmcid,doi,software\n123,,Oldware\n,10.1000/ABC,Oldware\n7,10.1000/x,Oldware\n9,,Keptware\n"
    )
    os.utime(home / "inbox/z.csv", (1, 1))
    spelt = ["pmc123", "https://doi.org/10.1000/abc", "DOI: 10.1000/X"]
    deliver(home, "a.jsonl", [row for doc in spelt for row in mentions("Newware", doc=doc)])
    assert "3 papers came more than once" in cli("update", home)
    assert Result(home).entities.select("name", "documents").rows() == [("Newware", 3), ("Keptware", 1)]
    assert Result(home).table("overlap", "kept_from", "dropped_from").unique().rows() == [("a.jsonl", "z.csv")]
    (home / "inbox/a.jsonl").unlink()
    assert update(home).result.entities.select("name", "documents").rows() == [("Oldware", 3), ("Keptware", 1)]


def test_ids_last_through_growth_merge_split_removal_and_return(home):
    deliver(home, "a.jsonl", mentions("Quick Image Juggler", 2) + mentions("QuIJu", 4))
    deliver(home, "d.jsonl", mentions("Drovex"))
    first = ids(update(home))
    deliver(home, "b.jsonl", mentions("Quick Image Juggler", Abbreviation="QuIJu") + mentions("Alphora", 30))
    merged = update(home)
    assert changes(merged) == [
        ("grown", "QuIJu", None),
        ("merged", "Quick Image Juggler", "QuIJu"),
        ("new", "Alphora", None),
    ]
    assert merged.result.find(first["Quick Image Juggler"])["entity_id"].to_list() == [first["QuIJu"]]
    (home / "inbox/b.jsonl").unlink()
    (home / "inbox/a.jsonl").rename(home / "inbox/renamed.jsonl")
    split = update(home)
    assert changes(split) == [
        ("removed", "Alphora", None),
        ("shrunk", "QuIJu", None),
        ("split", "Quick Image Juggler", "QuIJu"),
    ]
    assert (ids(split)["QuIJu"], ids(split)["Drovex"]) == (first["QuIJu"], first["Drovex"])
    assert ids(split)["Quick Image Juggler"] not in {*first.values(), *ids(merged).values()}
    deliver(home, "c.jsonl", mentions("Alphora") + mentions("Zeddix"))
    shutil.rmtree(home / "results")
    last = ids(update(home))
    assert last == ids(split) | {"Alphora": ids(merged)["Alphora"], "Zeddix": "E000006"}


def test_old_results_are_dropped_and_pinned_ones_kept(home):
    for number in range(4):
        deliver(home, f"{number}.jsonl", mentions("Alphora"))
        update(home, pin="cited" if number == 0 else None)
    assert sorted(os.listdir(home / "results")) == ["000003", "000004"]
    assert len(Result(home / "pinned/cited").mentions) == 1
    for name in ("cited", "../elsewhere"):
        with pytest.raises(SamewareError, match="pin"):
            update(home, pin=name)


def test_updates_that_start_together_run_one_after_the_other(home):
    deliver(home, "a.jsonl", mentions("Alphora"))
    both = [subprocess.Popen([SAMEWARE, "update", home], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert sorted("Nothing new" in process.communicate()[0] for process in both) == [False, True]
    assert os.listdir(home / "results") == ["000001"]


def test_a_workspace_that_was_copied_without_links_goes_on(home, tmp_path):
    deliver(home, "a.jsonl", mentions("Alphora"))
    first = ids(update(home))
    copy = shutil.copytree(home, tmp_path / "copy")
    deliver(copy, "b.jsonl", mentions("Betanix", 5))
    assert ids(update(copy)).items() > first.items()


def test_a_damaged_copy_is_made_again_and_a_missing_inbox_removes_nothing(home):
    deliver(home, "a.jsonl", mentions("Alphora"))
    update(home)
    next((home / "state/corpora").iterdir()).write_bytes(b"junk")
    deliver(home, "b.jsonl", mentions("Betanix"))
    assert update(home).result.mentions.select(pl.len()).item() == 2
    shutil.rmtree(home / "inbox")
    with pytest.raises(SamewareError, match="inbox is missing"):
        update(home)


@pytest.mark.parametrize(
    ("line", "message"),
    [("treshold = 1", "unknown setting treshold"), ("format_version = 9", "newer"), ("= 1", "broken TOML")],
)
def test_wrong_settings_are_refused(home, line, message):
    (home / "sameware.toml").write_text(line)
    assert message in cli("update", home, fails=True)
