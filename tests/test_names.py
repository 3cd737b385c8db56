"""Kinds of variation, on names that the scorer was not fitted on."""

import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLE, cli, entities_of, mentions, resolve_rows, spellings, write_jsonl

from sameware.flows import build_kb, fit, resolve
from sameware.tasks.spelling.forms import forms

SAME = {
    "Veltrano": [
        "VELTRANO",
        "Véltrano®",
        "“Veltrano”",
        "(Veltrano",
        "Veltrano24",
        "VELTRANO9",
        "Veltrano v2.1",
        "Veltrano7.0",
    ],
    "Quorzip": ["R package Quorzip", "Quorzip software", "using Quorzip [12],", "Quorzip Pro", "Quorzip for Windows"],
    "Brimwax": ["Norlund Brimwax", "Brimwaxx", "Brim Wax", "the Brimwax tool"],
    "FLENK": ["Fast Linear Estimation of Network Kinetics (FLENK)"],
}
DIFFERENT = ["Veltrano Mesh Cutter", "quorzipr", "plotwiz", "plotwiz2", "sarbel", "karbel", "Drovex", "Drovix"]


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    rows = [
        row
        for name in SAME
        for row in mentions(name, 12, **({"Developer": "Norlund Inc."} if name == "Brimwax" else {}))
    ]
    rows += [row for variants in SAME.values() for name in variants for row in mentions(name)]
    rows += [row for name in DIFFERENT for row in mentions(name, 9 if name[0] in "Dq" else 1)]
    return resolve_rows(tmp_path_factory.mktemp("varied"), rows)


@pytest.mark.parametrize("name", SAME)
def test_variants_join_their_name_which_is_the_one_shown(varied, name):
    entity = varied.find(name).row(0, named=True)
    assert (entity["name"], sorted(entity["aliases"])) == (name, sorted([name, *SAME[name]]))


@pytest.mark.parametrize("name", DIFFERENT)
def test_look_alikes_stay_apart(varied, name):
    assert varied.find(name)["aliases"].to_list() == [[name]]


def test_frequency_tells_a_typo_from_a_second_program(tmp_path):
    def grouped(count):
        return len(resolve_rows(tmp_path, mentions("Tarnovex", 30) + mentions("Tarnoex", count)).clusters)

    assert (grouped(1), grouped(25)) == (1, 2)


def test_one_name_with_two_types_is_one_entity(tmp_path):
    assert len(resolve_rows(tmp_path, mentions("Gralix", 2) + mentions("gralix", 2, kind="PlugIn_Usage")).clusters) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"URL": "https://github.com/alice/orbit"}, {"URL": "http://orbit.example-university.edu/"}),
        ({"Developer": "Norlund Inc."}, {"Developer": "Kestrel Biosystems"}),
    ],
)
def test_conflicting_evidence_splits_a_name(tmp_path, first, second):
    groups = [mentions("Orbit", 4, **first), mentions("Orbit", doc="x", **second) + mentions("Orbit", **second)]
    same_paper, bare = mentions("Orbit", doc="x"), mentions("Orbit")
    result = resolve_rows(tmp_path, groups[0] + groups[1] + same_paper + bare)
    assert len(result.clusters) == 2
    assert entities_of(result, groups[1] + same_paper).isdisjoint(entities_of(result, groups[0] + bare))


@pytest.mark.parametrize(
    "evidence",
    [
        [{"Developer": "Norlund Inc."}, {"Developer": "The Norlund Corporation"}, {"Developer": "Orbit Software"}],
        [{"Developer": "National Bureau of Things"}, {"Developer": "NBT"}],
        [
            {"URL": "https://orbit.org"},
            {"URL": "github.com/alice/orbit"},
            {"URL": "https://cran.r-project.org/package=orbit"},
        ],
        [{"Developer": "Norlund", "Version": "4.2"}, {"Developer": "Kestrel", "Version": "4.2"}],
        [{"Developer": "Norlund"}, {"URL": "https://github.com/alice/orbit"}],
    ],
)
def test_evidence_that_only_differs_does_not(tmp_path, evidence):
    assert (
        len(resolve_rows(tmp_path, [row for given in evidence for row in mentions("Orbit", 3, **given)]).clusters) == 1
    )


def test_evidence_chooses_between_kb_entities_and_can_refuse_both(tmp_path):
    known = [mentions("Orbit", 3, Developer="Norlund"), mentions("Orbit", 1, Developer="Kestrel")]
    (tmp_path / "labels.json").write_text(json.dumps([[row["mention_id"] for row in group] for group in known]))
    kb = build_kb(
        write_jsonl(tmp_path / "known.jsonl", known[0] + known[1]), tmp_path / "kb", labels=tmp_path / "labels.json"
    )
    groups = [mentions("Orbit") + mentions("Orbit", Developer="Norlund AG"), mentions("Orbit", Developer="Kestrel Ltd")]
    groups.append(mentions("Orbit", 2, Developer="Vantor"))
    result = resolve_rows(tmp_path, [row for group in groups for row in group], kb=kb)
    assert sorted(result.clusters) == sorted(sorted(row["mention_id"] for row in group) for group in groups)
    assert result.run["counts"]["entities_in_kb"] == 2


def test_an_ambiguous_abbreviation_resolves_within_its_document(tmp_path):
    first = mentions("Galactic Orbit Tracer", doc="a", Abbreviation="GOT") + mentions("GOT", doc="a")
    second = mentions("Gene Ontology Tagger", doc="b", Abbreviation="GOT") + mentions("GOT", doc="b")
    result = resolve_rows(tmp_path, first + second + mentions("GOT"))
    assert sorted(map(len, result.clusters)) == [1, 2, 2]
    assert len(entities_of(result, first)) == len(entities_of(result, second)) == 1


def test_one_noisy_relation_does_not_join_two_large_entities(tmp_path):
    rows = mentions("Veltrano", 9) + mentions("VTO", 9) + mentions("Veltrano", Abbreviation="VTO")
    result = resolve_rows(tmp_path, rows)
    assert spellings(result) == [["VTO"], ["Veltrano"]]
    assert result.table("links")["outcome"].to_list() == ["one paper's word does not join two large entities"]


def test_a_name_that_holds_two_names_does_not_bridge_them(tmp_path):
    result = resolve_rows(
        tmp_path, mentions("Veltrano", 9) + mentions("Quorzip", 9) + mentions("and Veltrano, Quorzip,")
    )
    assert result.find("Veltrano")["entity_id"][0] != result.find("Quorzip")["entity_id"][0]


def test_placeholders_stay_within_their_document(tmp_path):
    rows = [row for name in ("it", "the software", "script", "Custom code") for row in mentions(name, 3)]
    rows += mentions("Veltrano", 2, kind="SoftwareCoreference_Usage") + mentions("it", 2, doc="one")
    result = resolve_rows(tmp_path, rows)
    assert result.entities["documents"].max() == 1 and len(result.clusters) == 15


@pytest.mark.parametrize(
    ("name", "proposer"),
    [("Oceanografic Trajectory Visualiser", "hdbscan"), ("Haematology Colour Normaliser", "kb centroid")],
)
def test_the_sample_has_links_that_only_closeness_proposes(sample, name, proposer):
    assert sample.table("links").filter(a=name, outcome="accepted")["proposers"].to_list() == [[proposer]]
    mention = sample.mentions.filter(mention=name).row(0, named=True)
    assert mention["reason"] == proposer and 0.6 <= mention["score"] < 1 and mention["linked_to"] != name


def test_the_threshold_trades_precision_for_recall():
    sizes = [len(resolve(SAMPLE / "mentions.jsonl", threshold=threshold).clusters) for threshold in (0.05, 0.6, 0.99)]
    assert sizes[0] < sizes[1] < sizes[2]


def test_refitting_on_own_labels_changes_what_is_linked(tmp_path):
    stems = ["Veltrano", "Quorzip", "Brimwax", "Tarnovex", "Gralix", "Drovex", "Sarbelo", "Plotwiz"]
    rows = [row | {"label": name} for stem in stems for name in (stem, f"{stem} Pro") for row in mentions(name, 3)]
    cli("fit", write_jsonl(tmp_path / "labelled.jsonl", rows), "--out", tmp_path / "scorer.json")
    unseen = mentions("Kestrelix", 3) + mentions("Kestrelix Pro", 3)
    assert len(resolve_rows(tmp_path, unseen).clusters) == 1
    assert len(resolve_rows(tmp_path, unseen, scorer=tmp_path / "scorer.json").clusters) == 2


def test_fit_takes_labelled_pairs(tmp_path):
    rows = mentions("Veltrano") + mentions("Veltrano Pro")
    (tmp_path / "pairs.csv").write_text(f"a,b,label\n{rows[0]['mention_id']},{rows[1]['mention_id']},different\n")
    corpus = write_jsonl(tmp_path / "c.jsonl", rows)
    apart = fit(corpus, tmp_path / "s.json", labels=tmp_path / "pairs.csv")
    (tmp_path / "pairs.csv").write_text((tmp_path / "pairs.csv").read_text().replace("different", "same"))
    assert apart["added_edition"] < fit(corpus, tmp_path / "s.json", labels=tmp_path / "pairs.csv")["added_edition"]


TEXTS = st.lists(st.text(min_size=1, max_size=20).filter(lambda text: text.strip()), min_size=1, max_size=20)


@given(TEXTS)
def test_every_spelling_has_a_key_and_a_core(texts):
    table = forms(pl.Series(texts))
    assert len(table) == len(set(texts)) and all(all(row) for row in table.select("key", "words", "core").rows())
