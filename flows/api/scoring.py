"""Measure accuracy against labels, and fit the scorer to them."""

from pathlib import Path
from typing import Any

import polars as pl

from ...tasks.cache import Cache, load
from ...tasks.errors import SamewareError, refusal
from ...tasks.evaluate.compare import Evaluation, compare
from ...tasks.evaluate.folds import CrossValidation, fold_of
from ...tasks.frames import attach
from ...tasks.ingest.corpus import read_corpus
from ...tasks.ingest.labels import clusters_of_pairs, read_clusters, read_labelled, read_pairs
from ...tasks.ingest.sources import suffix
from ...tasks.ingest.staged import Input, sources_of
from ...tasks.publish.result import Result
from ...tasks.settings import Settings, parse, require


def evaluate(gold: str | Path, clusters: str | Path | Result, mentions: Input = None) -> Evaluation:
    """Score a clusters.json, or a result, on the mentions that `gold` names.

    The errors are given by name if a mentions.parquet lies beside the clusters, or if `mentions` is given.
    """
    path = clusters.folder if isinstance(clusters, Result) else Path(clusters)
    path = Result(path).folder / "clusters.json" if path.is_dir() else path
    predicted = read_clusters(path).rename({"cluster": "predicted"})
    table = (
        read_clusters(Path(gold), predicted["mention_id"]).rename({"cluster": "gold"}).join(predicted, on="mention_id")
    )
    if table.is_empty():
        raise refusal(gold, "names no mention")
    names = table.select("mention_id", mention="mention_id")
    if mentions is not None:
        names = read_corpus(sources_of(mentions, Cache.open()), {}).mentions
    elif path.with_name("run.json").is_file():
        names = Result(path.parent).table("mentions", "mention_id", "mention")
    table = attach(table, "mention_id", names.select("mention_id", "mention"))
    return compare(table.with_columns(mention=pl.coalesce("mention", "mention_id")))


def crossval(mentions: Input, labels: str | Path | None = None, *, folds: int = 5, **settings: Any) -> CrossValidation:
    """Resolve each fold of documents with a KB of the other folds."""
    require(2 <= folds <= 100, "folds", "must be from 2 to 100")
    chosen, cache = parse(Settings, settings), Cache.open()
    table = read_labelled(sources_of(mentions, cache), Path(labels) if labels else None, chosen.headers)
    table = table.with_columns(fold_of(table, folds), external_id=pl.col("cluster").cast(pl.String))
    numbers = sorted(table.drop_nulls("cluster")["fold"].unique())
    if not numbers:
        raise SamewareError("no mention has a label")
    parts = [(cache.put(table.filter(pl.col("fold") != k)), cache.put(table.filter(fold=k))) for k in numbers]
    return _run("training:crossval_flow", parts, len(table), chosen)


def fit(mentions: Input, out: str | Path, *, labels: str | Path | None = None, **settings: Any) -> dict[str, float]:
    """Refit the scorer on labelled mentions, starting from the shipped one, and write it for the `scorer` setting.

    `labels` is a JSON list of lists of mention ids, or a table of id pairs with the columns a, b and label.
    """
    from ...tasks.score.fit import fit_scorer, write_scorer
    from ...tasks.score.scorer import read_scorer

    start = read_scorer(parse(Settings, settings).scorer)
    examples = labelled_pairs(mentions, labels, **settings)
    if examples.is_empty():
        raise SamewareError("the labels decide none of the proposed pairs of names, so there is nothing to fit")
    scorer = fit_scorer(examples, start)
    write_scorer(Path(out), scorer, f"{len(examples):,} labelled pairs of names")
    return scorer


def labelled_pairs(mentions: Input, labels: str | Path | None, **settings: Any) -> pl.DataFrame:
    """The pairs that the DAG proposes and the labels decide, with their features."""
    from ...tasks.score.fit import Truth, label_pairs

    chosen, cache = parse(Settings, settings | {"method": "evidence"}), Cache.open()
    sources = sources_of(mentions, cache)
    if labels and suffix(Path(labels)) != ".json":
        table = read_corpus(sources, chosen.headers).mentions
        truth = Truth(*clusters_of_pairs(read_pairs(Path(labels), table["mention_id"]), len(table)))
    else:
        table = read_labelled(sources, Path(labels) if labels else None, chosen.headers)
        truth = Truth(table["cluster"])
    grouped = _run("training:examples_flow", cache.put(table), len(table), chosen)
    examples, spelling = label_pairs(load(grouped.links), load(grouped.members), truth), load(grouped.units)["spelling"]
    return examples.with_columns(spelling.gather(examples[side]).alias(side) for side in "ab")


def _run(flow: str, argument: object, rows: int, settings: Settings) -> Any:
    from ..runtime import session

    return session.run(flow, session.begin(settings, Cache.open(), rows), argument)
