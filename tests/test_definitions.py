import itertools
import json
import shutil

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import KIT, SAMPLE, cli, needs_kit, opened

from sameware.flows import SamewareError, evaluate_definitions, filter_definitions, tune_definitions
from sameware.tasks.definitions import metrics, published, tuning
from sameware.tasks.definitions.read import read_definitions, text_in
from sameware.tasks.definitions.units import dimensions
from sameware.tasks.embed.model import locate
from sameware.tasks.ingest.sources import find_sources
from sameware.tasks.settings import DEFAULT_MODEL

DEFINITIONS = SAMPLE / "definitions.csv"
TABLE = pl.read_csv(DEFINITIONS)


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    return filter_definitions(DEFINITIONS, tmp_path_factory.mktemp("judged"))


def of_rows(tmp_path, rows, **settings):
    columns = ["paper", "definition", "symbol", "unit"][: len(rows[0])]
    return filter_definitions(pl.DataFrame(rows, columns, orient="row"), tmp_path / "out", **settings)


def test_the_sample_is_filtered_judged_and_unified(judged):
    assert judged.candidates.columns == ["id_a", "id_b", "score", "equivalent"]
    found = evaluate_definitions(judged, DEFINITIONS).pooled
    assert found.pairs_dropped > 0.9 and found.reworded_kept > 0.9 and found.equivalent_class.precision > 0.85
    assert sorted(judged.concepts["id"]) == sorted(TABLE["id"])
    energy = judged.concepts.filter(name="activation energy")
    assert sorted(energy["symbol"]) == ["E", "E_A", "E_a"] and set(energy["papers"]) == {3}


def test_neither_order_nor_labels_nor_the_cache_change_the_result(tmp_path, judged, empty_cache):
    shuffled = TABLE.sample(fraction=1, shuffle=True, seed=1).with_columns(concept=pl.lit("one"))
    again = filter_definitions(shuffled, tmp_path / "out", workers=2)
    assert again.candidates.equals(judged.candidates) and again.concepts.equals(judged.concepts)


def test_opposites_and_conflicting_units_are_not_equivalent(tmp_path):
    rows = [("a", "pressure at the inlet", "p", "Pa"), ("b", "pressure at the outlet", "p", "bar")]
    rows += [("a", "velocity in x", "v", None), ("b", "velocity in y", "v", None)]
    rows += [("a", "wall temperature", "T_w", "K"), ("b", "temperature of the wall", "T_w", "°C")]
    rows += [("a", "feed rate", "F", "kg/s"), ("b", "feed rate", "F", "m3/s")]
    assert of_rows(tmp_path, rows).candidates.filter("equivalent").select("id_a", "id_b").rows() == [("a/3", "b/3")]


def test_units_are_compared_by_what_they_measure():
    groups = [
        ["K", "°C", "deg C", "degC"],
        ["m s-1", "km/h", r"\mathrm{m}/\mathrm{s}"],
        ["mol/L", "kmol m^{-3}", "mol·m⁻³"],
        ["-", "%"],
    ]
    found = [set(dimensions(pl.Series(group))) for group in groups]
    assert [len(one) for one in found] == [1] * 4 and len(set.union(*found) - {None}) == 4
    assert dimensions(pl.Series(["C", "widgets", "9**9**9", None])).is_null().all()


@pytest.mark.parametrize(
    ("rows", "pairs"),
    [
        ([("a", "time")], 0),
        ([("a", "time"), ("b", "time")], 1),
        ([("a", "time"), ("a", "mass")], 0),
        ([("a", "?"), ("b", "?")], 1),
    ],
)
def test_tiny_inputs(tmp_path, rows, pairs):
    assert len(of_rows(tmp_path, rows).candidates) == pairs
    with pytest.raises(SamewareError, match="at least 5 definitions"):
        of_rows(tmp_path, rows, method="paper")


def test_a_text_that_many_papers_share_is_one_concept_without_all_its_pairs(tmp_path):
    result = of_rows(tmp_path, [(f"p{n}", "gas constant", "R") for n in range(400)], candidates=10)
    ends = pl.concat([result.candidates["id_a"], result.candidates["id_b"]]).value_counts()
    assert len(ends) == 400 and ends["count"].max() <= 10 and result.concepts["concept_id"].n_unique() == 1


def test_the_four_formats():
    row = pl.DataFrame({"definition": "time", "symbol": "t", "context": ["Let t be it.", None]})
    texts = [row.select(text_in(form))["text"].to_list() for form in ("D", "D+S", "D+C", "D+S+C")]
    assert texts == [
        ["time"] * 2,
        ["time (t)"] * 2,
        ["time. Let t be it.", "time"],
        ["time (t). Let t be it.", "time (t)"],
    ]


def test_varat(tmp_path):
    (folder := tmp_path / "CSTR/smith").mkdir(parents=True)
    book = openpyxl.Workbook()
    book.active.append(
        [
            None,
            "identifier_html",
            "identifier_tex",
            "definition_extracted",
            "definition_true",
            "extractable",
            "sentence_number",
            "sentence_with_definition",
        ]
    )
    book.active.append(
        ["MATH_0000", "", r"\rho", "x\ny", "density at MATH_0001\nmass per volume", "1\n1", "1\n0", "cut\nup\ntext"]
    )
    book.active.append(["MATH_0001", "", "T_R", None, None, None, None, None])
    book.save(folder / "smith.xlsx")
    (folder / "smith_article_sentence.txt").write_text("0\tFirst.\n1\tHere MATH_0000\n7\tis it.\n")
    (folder / "notes.json").write_text("{}")
    table = read_definitions(find_sources([tmp_path]), {}).table
    assert table.select("paper", "symbol", "definition", "context").rows() == [
        ("smith", r"\rho", "density at T_R", r"Here \rho 7 is it."),
        ("smith", r"\rho", "mass per volume", "First."),
    ]


@needs_kit
def test_varats_own_sample():
    (row,) = read_definitions(find_sources([KIT / "data/formats/varat"]), {}).table.rows(named=True)
    assert row["definition"] == "activation energy for component A" and row["context"].startswith("k_0 and k_1 denote")


@given(
    st.lists(st.tuples(st.integers(-1, 2), st.integers(0, 3)), min_size=2, max_size=25),
    st.sampled_from(["unknown", "non-equivalent"]),
)
def test_kept_pairs_are_counted_as_they_would_be_listed(points, noise):
    labels, paper = np.array(points).T
    expected = np.zeros(paper.max() + 1, int)
    for (x, p), (y, q) in itertools.permutations(points, 2):
        expected[p] += p != q and (noise == "unknown" if -1 in (x, y) else x == y)
    assert published.kept_by_paper(labels, noise, paper).tolist() == expected.tolist()


def test_the_test_papers_labels_never_touch_the_choice():
    def chosen(table, paper):
        truth, rng = metrics.truth_of(table, None, ""), np.random.default_rng(0)
        trials = [
            trial for n in range(60) for trial in tuning.trials_of({"n": n}, rng.integers(-1, 4, len(table)), truth)
        ]
        return tuning.choose(trials, truth.totals(), 0.5, paper).settings

    table = TABLE.sort("paper", "id")
    spoilt = table.with_columns(
        concept=pl.when(pl.col("paper") == table["paper"][0]).then(pl.lit("density")).otherwise("concept")
    )
    assert chosen(table, 0) == chosen(spoilt, 0) and chosen(table, None) != chosen(spoilt, None)


def test_figures_by_hand_from_labelled_pairs(tmp_path):
    result = of_rows(tmp_path, [("a", "time"), ("a", "wall temperature"), ("b", "time"), ("b", "porosity")])
    (tmp_path / "pairs.csv").write_text("id_a,id_b,equivalent\nb/1,a/1,true\na/2,b/2,true\na/1,b/2,false\n")
    found = json.loads(cli("definitions", "evaluate", result.folder, tmp_path / "pairs.csv", "--json"))["pooled"]
    assert (found["pairs"], found["equivalent_kept"], found["reworded_kept"]) == (3, 0.5, 0)
    assert [found[name]["precision"] for name in ("equivalent_class", "non_equivalent_class")] == [1, 0.5]
    assert "non-equivalent class" in cli("definitions", "evaluate", result.folder, tmp_path / "pairs.csv")


def test_tune_writes_settings_that_filter_takes_also_with_a_plain_bert(tmp_path):
    plain = shutil.copytree(
        locate(DEFAULT_MODEL).folder,
        tmp_path / "bert",
        ignore=shutil.ignore_patterns("modules.json", "*sentence*", "1_*"),
    )
    grid = {"models": [DEFAULT_MODEL, str(plain)], "n_neighbors": [5], "min_dist": [0, 0.3], "min_cluster_size": [2, 5]}
    tuned = tune_definitions(DEFINITIONS, tmp_path / "tuned", workers=1, **grid)
    comparison = tuned.table("comparison")
    assert len(comparison) == 4 * 2 * 2 + 1 and (tuned.folder / "umap.png").read_bytes().startswith(b"\x89PNG")
    printed = cli(
        "definitions", "filter", DEFINITIONS, "--out", tmp_path / "out", "--settings", tuned.folder / "settings.json"
    )
    assert f"kept {len(tuned.candidates):,} of" in printed
    assert evaluate_definitions(tmp_path / "out", DEFINITIONS).pooled.equivalent_kept >= 0.95


def test_the_noise_policies_and_the_plot(tmp_path, page):
    options = {"method": "paper", "format": "D+S+C", "min_cluster_size": 4, "n_neighbors": 20, "workers": 1}
    for noise in ("non-equivalent", "unknown"):
        result = filter_definitions(DEFINITIONS, tmp_path / "out", noise=noise, **options)
        rows = result.table("definitions", "id", "paper", "cluster").rows()
        expected = {
            (a, b)
            for (a, p, x), (b, q, y) in itertools.combinations(rows, 2)
            if p != q and (noise == "unknown" if -1 in (x, y) else x == y)
        }
        assert sorted(result.candidates.select("id_a", "id_b").rows()) == sorted(expected)
    assert (
        opened(page, result.folder) == []
        and page.locator("#clusters img").evaluate("image => image.naturalWidth") > 500
    )
    assert len(of_rows(tmp_path, [(f"p{n}", "time") for n in range(6)], method="paper", workers=1).candidates) == 15


def test_the_report_shows_concepts_and_candidates(page, judged):
    errors = opened(page, judged.folder)
    page.fill("#search", "energy of activation")
    assert "E_a activation energy of the reaction" in page.inner_text("#concepts")
    page.click("[data-tab=pairs]")
    assert "equivalent" in page.inner_text("#pairs") and errors == []
