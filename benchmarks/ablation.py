"""Print how the default method holds in a large corpus, how well it is calibrated, and what each part adds.

Each variant is refitted without the part, out of sample, and merges the pairs of the same DAG runs.
"""

import functools
import json
from collections.abc import Collection
from pathlib import Path
from statistics import fmean

import inputs
import polars as pl
from accuracy import COLUMNS, Resolver, measure, unseen_scorer
from kit import JUDGE, print_table
from labelled import FOLDS, SCRATCH, examples, somd, somd_kb

from sameware.flows import resolve
from sameware.flows.runtime import session
from sameware.tasks.cache import Cache, load
from sameware.tasks.decisions.table import open_decisions
from sameware.tasks.frames import flatten
from sameware.tasks.ingest.staged import sources_of, stage
from sameware.tasks.merge.evidence import merge
from sameware.tasks.score.fit import fit_scorer
from sameware.tasks.score.pairs import NOTES
from sameware.tasks.score.scorer import FEATURES, apply_scorer
from sameware.tasks.settings import Settings


def having(*parts: str) -> list[str]:
    return [feature for feature in FEATURES if any(part in feature for part in parts)]


# The features and the proposers that each variant goes without.
VARIANTS = {
    "nothing": ([], []),
    "the KB": ([], []),
    "embeddings": (having("cosine"), ["hdbscan", "kb centroid"]),
    "HDBSCAN": ([], ["hdbscan"]),
    "stated names": (having("stated"), ["stated"]),
    "developers": (having("developer", "maker", "foreign"), []),
    "URLs": (having("url", "site"), ["url"]),
    "hosts and types": (having("plugin", "other_host", "other_type"), []),
    "the same document": (having("same_document"), []),
    "frequency": (having("common_name", "both_common", "rare"), []),
}


@functools.cache
def dag_run(corpus: Path, kb: Path | None) -> list[pl.DataFrame]:
    cache = Cache.open()
    staged = stage(sources_of(corpus, cache), {}, cache)
    session.start_server()
    grouped = session.run("training:examples_flow", session.make_job(Settings(), cache, 0, kb), staged.mentions)
    return [load(grouped.corpus, "mention_id"), load(grouped.members), load(grouped.units), load(grouped.links)]


def without(features: Collection[str], proposers: list[str], with_kb: bool) -> Resolver:
    def resolver(corpus: Path, kb: Path, scored: str, k: int) -> list[list[str]]:
        ids, members, units, links = dag_run(corpus, kb if with_kb else None)
        links = links.filter(
            pl.col("proposers").list.set_difference(pl.lit(proposers, pl.List(pl.String))).list.len() > 0
        )
        notes = flatten(links.select("evidence").with_row_index("pair"), "evidence").unnest("evidence")
        scorer = fit_scorer(examples(scored, k).with_columns(pl.lit(0.0).alias(feature) for feature in features))
        rescored = apply_scorer(links.drop("score", "evidence", "outcome"), notes.select(*NOTES).cast(NOTES), scorer)
        places, _ = merge(units, rescored, open_decisions(None), Settings().threshold)
        return ids.group_by(places["head"].gather(members["unit"])).agg("mention_id")["mention_id"].to_list()

    return resolver


def calibration() -> list[tuple[object, ...]]:
    """On the labelled pairs of names that each fold of the two name lists holds out."""
    parts = []
    for scored in ("pairs", "cran"):
        for k in FOLDS:
            seen = examples(scored, k)
            scorer, held = fit_scorer(seen), examples().join(seen, on=["a", "b"], how="anti")
            odds = pl.sum_horizontal(pl.col(name) * scorer[name] for name in FEATURES) + scorer["intercept"]
            parts.append(held.select("same", score=1 / (1 + (-odds).exp())))
    bins = pl.concat(parts).group_by(low=(pl.col("score") * 5).floor().clip(upper_bound=4) / 5)
    rows = bins.agg(pl.len(), pl.col("score", "same").mean()).sort("low").rows()
    return [(f"{low:.1f} to {low + 0.2:.1f}", *rest) for low, *rest in rows]


def in_a_large_corpus(name: str) -> list[object]:
    """The five folds' files are resolved with the 220k corpus, by each fold's KB and scorer."""
    large = SCRATCH / "large.jsonl"
    large = large if large.exists() else inputs.corpus(large, 219_950, seed=0)
    means = []
    for extra in ([], [large]):
        scores = []
        for k in FOLDS:
            corpus, labels = somd(name, k, inside=True)
            result = resolve([corpus, *extra], kb=somd_kb(name, k), scorer=unseen_scorer(name, k))
            scores.append(JUDGE["conll"](json.loads(labels.read_text()), result.clusters)["conll"])
        means.append(fmean(scores))
    return [name, *(f"{mean:.4f}" for mean in means)]


if __name__ == "__main__":
    print_table(["set", "alone", "with the 220k corpus"], map(in_a_large_corpus, ["gold", "predicted"]))
    print_table(["score", "pairs", "mean score", "share that is the same"], calibration())
    rows = ([name, *measure(without(*parts, with_kb=name != "the KB"))] for name, parts in VARIANTS.items())
    print_table(["without", *COLUMNS], rows)
