"""sameware definitions ..."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter

from .. import flows
from ..tasks.settings import DefinitionSettings, Grid
from .app import CommonOptions, app, keywords
from .show import count, say, say_json, say_skipped, say_table

if TYPE_CHECKING:
    from ..tasks.definitions.folder import DefinitionResult

definitions = App(name="definitions", help="Find equivalent variable definitions across papers.", sort_key=30)
app.command(definitions)


@definitions.command(name="filter")
def filter_(
    *files: str,
    out: Path,
    settings: Path | None = None,
    options: Annotated[DefinitionSettings | None, Parameter(name="*", group="Settings")] = None,
) -> None:
    """Keep the pairs of definitions that may be equivalent, and judge them.

    Args:
        files: Tables with paper and definition, or a folder of VARAT exports.
        out: The result folder.
        settings: A settings.json written by tune.
    """
    _summarise(flows.filter_definitions(files, out, settings=settings, **keywords(options)), out)


@definitions.command
def tune(
    *files: str,
    out: Path,
    labels: Path | None = None,
    test_paper: str | None = None,
    grid: Annotated[Grid | None, Parameter(name="*", group="Grid")] = None,
    settings: CommonOptions = None,
) -> None:
    """Search the published filter's settings under one-paper-out cross-validation.

    Args:
        files: Tables with paper and definition, or a folder of VARAT exports.
        out: The result folder. Its settings.json is for filter --settings.
        labels: A table of id pairs (a, b, label). Default: the concept column.
        test_paper: The paper that the plot draws as squares.
    """
    result = flows.tune_definitions(
        files, out, labels=labels, test_paper=test_paper, **keywords(grid), **keywords(settings)
    )
    table = result.table("comparison").drop("^.*_(precision|recall)$")
    say_table([name.replace("_", " ") for name in table.columns], table.rows())
    _summarise(result, out)


@definitions.command
def evaluate(folder: Path, /, *labels: str, json: bool = False) -> None:
    """Score a result, for each paper and pooled.

    Args:
        folder: A result of filter.
        labels: The input with a concept column, or a table of id pairs (a, b, label).
        json: Print JSON.
    """
    found = flows.evaluate_definitions(folder, labels)
    if json:
        return say_json(found)
    figures = [*found.by_paper.items(), ("pooled", found.pooled)]
    say("The filter")
    header = ["paper", "pairs", "equivalent", "share dropped", "equivalent kept", "reworded kept"]
    say_table(
        header,
        [(p, f.pairs, f.equivalent_pairs, f.pairs_dropped, f.equivalent_kept, f.reworded_kept) for p, f in figures],
    )
    for name in ("equivalent_class", "non_equivalent_class", "equivalent_class_where_texts_differ"):
        say(f"The verdicts: {name.replace('non_', 'non-').replace('_', ' ')}")
        say_table(["paper", "precision", "recall", "F1"], [(p, *vars(getattr(f, name)).values()) for p, f in figures])


def _summarise(result: "DefinitionResult", out: Path) -> None:
    totals = result.run["counts"]
    read = f"{count(totals['definitions'], 'definition')} in {count(totals['papers'], 'paper')}"
    say(f"{read}: kept {totals['candidates']:,} of {count(totals['pairs'], 'pair')} across papers")
    if "equivalent_pairs" in totals:
        shared = count(totals["shared_concepts"], "concept")
        say(f"{totals['equivalent_pairs']:,} judged equivalent; {shared} in more than one paper")
    say_skipped(result.run["skipped_rows"], "definition")
    say(f"Wrote {out}")
