"""sameware evaluate, crossval, fit"""

from dataclasses import astuple
from pathlib import Path

from .. import flows
from .app import SettingsOptions, app, keywords
from .show import count, say, say_json, say_table


@app.command(sort_key=20)
def evaluate(gold: Path, clusters: Path, /, *, mentions: Path | None = None, json: bool = False) -> None:
    """Score a grouping against labels.

    Args:
        gold: A JSON list of lists of mention ids.
        clusters: A clusters.json, or a result folder.
        mentions: The corpus, to name the errors of a clusters.json that lies outside its result folder.
        json: Print JSON.
    """
    found = flows.evaluate(gold, clusters, mentions)
    if json:
        return say_json(
            {"conll": found.conll, "conll_without_gold_singletons": found.without_gold_singletons.conll} | vars(found)
        )
    for title, scores in (
        ("all mentions", found.all_mentions),
        ("without gold singletons", found.without_gold_singletons),
    ):
        say(f"CoNLL F1 {scores.conll:.4f}, {title}")
        metrics = {"MUC": scores.muc, "B³": scores.b3, "CEAF-e": scores.ceaf_e}
        say_table(["", "precision", "recall", "F1"], [(name, *astuple(score)) for name, score in metrics.items()])
    for title, sign, mistakes in (("merges", " + ", found.wrong_merges), ("splits", " | ", found.wrong_splits)):
        say(f"Largest wrong {title}:" if mistakes else f"No wrong {title}")
        for mistake in mistakes:
            say("  " + sign.join(f"{name} ({size:,})" for name, size in mistake.parts))


@app.command(sort_key=21)
def crossval(
    *mentions: str, labels: Path | None = None, folds: int = 5, json: bool = False, settings: SettingsOptions = None
) -> None:
    """Resolve each fold of documents with a KB of the other folds, and score it.

    Args:
        mentions: Files, folders or globs.
        labels: A JSON list of lists of mention ids. Default: the table's label column.
        folds: The number of folds.
        json: Print JSON.
    """
    found = flows.crossval(mentions, labels, folds=folds, **keywords(settings))
    if json:
        return say_json(found)
    rows = [(str(k), f.mentions, f.conll, f.without_gold_singletons.conll) for k, f in enumerate(found.folds, 1)]
    mean = ("mean", None, found.conll, found.conll_without_gold_singletons)
    say_table(["fold", "mentions", "CoNLL F1", "without gold singletons"], [*rows, mean])
    if found.true_links_proposed is not None:
        say(f"True links that were proposed: {found.true_links_proposed:.1%}")


@app.command(sort_key=22)
def fit(*mentions: str, out: Path, labels: Path | None = None, settings: SettingsOptions = None) -> None:
    """Refit the scorer on your own labels, for use with --scorer.

    Args:
        mentions: Files, folders or globs.
        out: The JSON file to write.
        labels: A JSON list of lists of mention ids, or a table of id pairs (a, b, label). Default: the label column.
    """
    say(f"Wrote {out}: {count(len(flows.fit(mentions, out, labels=labels, **keywords(settings))), 'coefficient')}")
