import json
import shutil
import subprocess
import sys

import polars as pl
import pytest
from support import SAMPLE, cli, mentions, opened, resolve_rows, spellings, write_jsonl

from sameware.flows import Linker, SamewareError, decide, explain, import_result, init, resolve, update


def with_decisions(tmp_path, kb, *rows, **settings):
    (tmp_path / "decisions.csv").write_text("\n".join(["a,b,decision,note", *rows]))
    return resolve(SAMPLE / "mentions.jsonl", kb=kb, decisions=tmp_path / "decisions.csv", **settings)


def together(result, *names):
    return result.mentions.filter(pl.col("mention").is_in(names))["entity_id"].n_unique() == 1


@pytest.mark.parametrize("method", ["evidence", "paper"])
def test_decisions_outrank_the_rules_and_the_kb_and_hold_transitively(tmp_path, kb, method):
    rows = ["imagej,Fiji,same,", "lme4,absent,same,", "absent,OpenSesame, Same ,", "TopHat2,elsewhere,same,"]
    rows += ["elsewhere,TopHat,different,", "C,C++,different,", "STATA,Stata,different,", "vegan,,ignore,"]
    result = with_decisions(tmp_path, kb, *rows, method=method)
    assert together(result, "ImageJ", "Image J", "Fiji") and together(result, "lme4", "OpenSesame")
    assert not any(together(result, *pair) for pair in [("TopHat", "TopHat2"), ("C", "C++"), ("STATA", "Stata")])
    ignored = result.mentions.filter(mention="vegan")
    assert (
        ignored.select("entity_id", "reason").unique().rows() == [(None, "ignored")] and result.find("vegan").is_empty()
    )
    assert all([id] in result.clusters for id in ignored["mention_id"]) and sum(map(len, result.clusters)) == 341


def test_a_decision_parts_two_aliases_of_one_kb_entity(tmp_path, kb):
    (tmp_path / "d.csv").write_text("a;b;decision\nSPSS;PASW Statistics;different\n")
    result = resolve_rows(
        tmp_path, mentions("SPSS", 2) + mentions("PASW Statistics"), kb=kb, decisions=tmp_path / "d.csv"
    )
    assert result.entities.select("name", "kb_name").rows() == [("SPSS", "SPSS"), ("PASW Statistics", None)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            ["A1,B1,same,", "x,y,same,", "b1,C1,same,", "C1,A1,different,"],
            "line 5: different 'C1' 'A1' contradicts line 2: .*; line 4: ",
        ),
        (["A1,B1,same,", "A1,,ignore,"], "line 3: ignore 'A1' contradicts line 2"),
        (["A1,A1,different,"], "contradicts itself"),
        (["A1,B1,perhaps,", "A1,,same,"], "line 2: the decision must be.*\n.*line 3: same needs two names"),
    ],
)
def test_wrong_decisions_are_refused_with_their_lines(tmp_path, rows, message):
    with pytest.raises(SamewareError, match=message):
        with_decisions(tmp_path, None, *rows)


def test_decisions_survive_updates_embed_nothing_and_can_be_withdrawn(tmp_path):
    home = init(tmp_path / "ws", settle_seconds=0)
    (home / "decisions.csv").write_text("A;B;Decision;Note;who\nx;y;same;;me\n")
    write_jsonl(home / "inbox/a.jsonl", mentions("=Alphora", 2) + mentions("Betanix"))
    update(home)
    cli("decide", home, "same", "=Alphora", "betanix", "--note", "renamed in 2020")
    assert decide(home, "same", "Betanix", "=Alphora") == 0
    assert "contradicts line 3" in cli("decide", home, "different", "Betanix", "=Alphora", fails=True)
    result = update(home).result
    assert spellings(result) == [["=Alphora", "Betanix"]] and "embed" not in result.run["seconds"]
    write_jsonl(home / "inbox/b.jsonl", mentions("Betanix 2.0"))
    assert len(update(home).result.clusters) == 1
    assert (home / "decisions.csv").read_text("utf-8-sig").splitlines()[1:] == [
        "x,y,same,,me",
        "'=Alphora,betanix,same,renamed in 2020,",
    ]
    cli("decide", home, "withdraw", "Betanix", "=Alphora")
    assert len(update(home).result.clusters) == 2


def test_the_queue_is_ordered_by_what_would_move_and_a_ruling_closes_a_question(tmp_path, sample, kb):
    queue = sample.table("review")
    assert queue["moves"].is_sorted(descending=True) and set(queue["kind"]) == {"doubtful link", "near miss"}
    assert queue.filter(a="TopHat2").select("b", "moves").rows() == [("TopHat", 2)]
    ruled = [f"{a},{b},different," for a, b in queue.filter(kind="near miss").select("a", "b").rows()]
    left = with_decisions(tmp_path, kb, "TopHat2,TopHat,same,", *ruled).table("review")
    assert set(left["kind"]) == {"doubtful link"} and "TopHat2" not in left["a"]


@pytest.mark.parametrize(
    ("names", "is_together", "says"),
    [
        (
            ["IBM SPSS Statistics 28"],
            None,
            ["is linked to 'IBM SPSS Statistics'", "names its developer", "alias in the KB"],
        ),
        (["STAR"], None, ["going by 'github.com/alexdobin/star'", "Other mentions of it are in"]),
        (["it"], None, ["placeholder"]),
        (["matlab", "MATLAB®"], True, ["They are one name"]),
        (["SPM8", "Statistical Parametric Mapping"], True, ["proposed by stated", "score 0."]),
        (["PRIMER", "Primer3"], False, ["score below the threshold", "glued to an ordinary word"]),
        (["ImageJ", "Fiji"], False, ["two entities of the KB"]),
        (["QGIS", "Linux"], False, ["No step proposed the pair", "score 0.0"]),
    ],
)
def test_explain(sample, names, is_together, says):
    found = explain(sample, *names)
    assert found.together is is_together and [text for text in says if text not in str(found)] == [], str(found)


def test_explain_names_a_decision_and_suggests_spellings(tmp_path, kb):
    result = with_decisions(tmp_path, kb, "TopHat2,TopHat,different,")
    assert "Line 2 of the decisions" in cli("explain", result.folder, "tophat", "TopHat2")
    assert "Nearest: 'Cytoscape'" in cli("explain", result.folder, "Cytoscpe", fails=True)


def test_lookup_gives_what_the_dag_gives(tmp_path, kb):
    names = ["spss", "PASW Statistics", "using Stata 12", "MATLAAB", "Haematology Colour Normaliser", "Zorblax", "it"]
    found = Linker(kb).lookup([*names, "spss", "", None])
    result = resolve_rows(tmp_path, [row for name in names for row in mentions(name, kind=None)], kb=kb)
    expected = result.mentions.join(result.entities, on="entity_id", maintain_order="left")["kb_name"].to_list()
    assert found["entity"].to_list() == [*expected, "SPSS", None, None]
    assert expected == ["SPSS", "SPSS", "Stata", "MATLAB", "Hematology Color Normalizer", None, None]


def test_a_known_spelling_needs_neither_prefect_nor_a_model(kb):
    code = f"import sys; from sameware.flows import lookup; lookup('spss', '{kb}'); print(*sys.modules)"
    assert not {"prefect", "joblib", "faiss"} & set(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )
    assert [
        row["entity"] for row in json.loads(cli("lookup", "--kb", kb, "--json", input="Matlab\r\n\nimage j\n"))
    ] == ["MATLAB", "ImageJ"]


def test_a_reviewed_result_becomes_the_next_kb(tmp_path, kb):
    reviewed = import_result(
        with_decisions(tmp_path, kb, "QGIS,OpenSesame,same,", "TopHat,TopHat2,different,"), tmp_path / "kb"
    )
    rows = [row for name in ("QGIS", "OpenSesame", "TopHat", "TopHat2", "the software") for row in mentions(name)]
    result = resolve_rows(tmp_path, rows, kb=reviewed)
    assert spellings(result) == [["OpenSesame", "QGIS"], ["TopHat"], ["TopHat2"], ["the software"]]
    assert result.run["counts"]["entities_in_kb"] == 3


def test_the_report_shows_the_run_and_opens_an_entity_by_any_spelling(page, sample):
    errors = opened(page, sample.folder)
    assert "341" in page.inner_text("#totals") and page.locator("#overview polyline").count() == 6
    page.fill("#search", "statistical package for social")
    shown = page.inner_text("#opened")
    assert [
        text for text in ("SPSS 39 mentions", "IBM SPSS Statistics 28", "IBM", "stated → SPSS") if text not in shown
    ] == []
    assert page.locator("#opened mark").first.inner_text() == "SPSS"
    page.click("[data-tab=run]")
    assert "hdbscan" in page.inner_text("#run") and sample.run["blocks"][0]["block"] in page.inner_text("#run")
    assert errors == []


def test_corpus_text_stays_text_in_the_report(page, tmp_path):
    attack = "</script><img src=x onerror=alert(1)>"
    rows = mentions(attack, doc=attack, kind=attack, Developer=attack, Version=attack, URL="javascript:alert(1)")
    rows += mentions(attack, URL="https://example.org/a")
    result = resolve_rows(tmp_path, [row | {"sentence": f"<b>See</b> {attack}"} for row in rows])
    errors = opened(page, result.folder)
    page.fill("#search", "onerror")
    assert page.locator("#opened mark").inner_text() == attack and page.locator("img, #opened b").count() == 0
    assert [link.get_attribute("href") for link in page.locator("a").all()] == ["https://example.org/a"]
    assert errors == []


def test_an_empty_result_has_a_report(page, tmp_path):
    result = resolve_rows(tmp_path, [])
    assert opened(page, result.folder) == []


def test_pairs_marked_in_the_report_change_the_next_update(page, tmp_path, kb):
    home = init(tmp_path / "ws", kb=kb, settle_seconds=0)
    shutil.copy(SAMPLE / "mentions.jsonl", home / "inbox")
    decide(home, "ignore", "vegan")
    opened(page, update(home).result.folder)
    page.click("[data-tab=review]")
    page.locator("#queue tr", has_text="TopHat2").get_by_role("button", name="different").click()
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(tmp_path / "saved.csv")
    assert '"vegan","","ignore"' in (tmp_path / "saved.csv").read_text()
    assert "Recorded 1 decision" in cli("decide", home, "--from", tmp_path / "saved.csv")
    opened(page, update(home).result.folder)
    assert "1 split" in page.inner_text("#overview") and "from TopHat" in page.inner_text("#overview")


def test_decisions_reach_a_names_versions(tmp_path):
    (tmp_path / "d.csv").write_text("a,b,decision\nSPSS,,ignore\nMASS,mass,different\n")
    rows = [row for name in ("SPSS", "SPSS 22", "MASS", "MASS 7.3", "mass") for row in mentions(name)]
    assert spellings(resolve_rows(tmp_path, rows, decisions=tmp_path / "d.csv")) == [["MASS", "MASS 7.3"], ["mass"]]
    with pytest.raises(SamewareError, match="either of two spellings"):
        decide(tmp_path / "d.csv", "same", "Mass", "Zorblax")
