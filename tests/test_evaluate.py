import json
from dataclasses import astuple

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scorch import scores as scorch
from support import KIT, SAMPLE, cli, needs_kit

from sameware.flows import crossval
from sameware.tasks.evaluate.compare import compare
from sameware.tasks.evaluate.metrics import score


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=50))
def test_the_scores_agree_with_scorch(labels):
    gold, predicted = (
        [{at for at, pair in enumerate(labels) if pair[side] == k} for k in {p[side] for p in labels}]
        for side in (0, 1)
    )
    ours = score(pl.DataFrame(labels, ["gold", "predicted"], orient="row"))
    for mine, metric in ((ours.muc, scorch.muc), (ours.b3, scorch.b_cubed), (ours.ceaf_e, scorch.ceaf_e)):
        recall, precision, f1 = metric(gold, predicted)
        assert astuple(mine) == pytest.approx((precision, recall, f1), abs=1e-8)
    assert ours.conll == pytest.approx(scorch.conll2012(gold, predicted), abs=1e-8)


def test_errors_are_named_and_singletons_can_hide_them():
    rows = [("R", 0, 0)] * 3 + [("Ruby", 1, 0)] + [("SAS", 2, 1)] * 2
    found = compare(pl.DataFrame(rows, ["mention", "gold", "predicted"], orient="row"))
    assert [mistake.parts for mistake in found.wrong_merges] == [[("R", 3), ("Ruby", 1)]]
    assert found.wrong_splits == []
    assert found.conll < found.without_gold_singletons.conll == 1


def test_evaluate_at_the_command_line(sample, tmp_path):
    first, second, *rest = sample.clusters
    (tmp_path / "gold.json").write_text(json.dumps([first + second, *rest]))
    assert "SPSS (39) | R (30)" in cli("evaluate", tmp_path / "gold.json", sample.folder / "clusters.json")
    assert json.loads(cli("evaluate", SAMPLE / "labels.json", sample.folder, "--json"))["conll"] == 1


def test_crossval_reports_the_links_that_were_proposed():
    found = json.loads(
        cli("crossval", SAMPLE / "mentions.jsonl", "--labels", SAMPLE / "labels.json", "--folds", 2, "--json")
    )
    assert sum(fold["mentions"] for fold in found["folds"]) == 341
    assert found["conll"] > 0.9 and 0.9 < found["true_links_proposed"] <= 1


@needs_kit
@pytest.mark.parametrize(("setting", "authors"), [("small", (0.925, 0.973)), ("large", (0.927, 0.977))])
def test_the_published_method_scores_as_its_authors_code_does(setting, authors):
    gold = KIT / "data/somd/gold"
    found = crossval(gold / "mentions.jsonl", gold / "labels.json", method="paper", paper_setting=setting)
    assert (found.conll, found.conll_without_gold_singletons) == pytest.approx(authors, abs=0.005)
