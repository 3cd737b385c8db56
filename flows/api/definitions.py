"""Find equivalent variable definitions, tune the published filter, and score either."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, get_args

import polars as pl

from ...tasks.cache import Cache
from ...tasks.definitions.folder import DefinitionResult
from ...tasks.definitions.judge import read_judge
from ...tasks.definitions.metrics import DefinitionEvaluation, evaluate_candidates, truth_of
from ...tasks.definitions.published import LEAST_DEFINITIONS
from ...tasks.definitions.read import COLUMNS, read_definitions
from ...tasks.embed.model import locate
from ...tasks.errors import InputError, SamewareError, refusal
from ...tasks.files import check_replaceable
from ...tasks.frames import attach
from ...tasks.ingest.corpus import read_table
from ...tasks.ingest.jsontext import parse_document, read_text
from ...tasks.ingest.labels import PAIR_ROLES
from ...tasks.ingest.staged import Input, digests_of, inventory, sources_of
from ...tasks.publish.result import MANIFEST
from ...tasks.settings import DefinitionSettings, Format, Grid, parse
from ..runtime import session


def filter_definitions(
    definitions: Input, out: str | Path, *, settings: str | Path | None = None, **overrides: Any
) -> DefinitionResult:
    """The keywords are the fields of `DefinitionSettings`. `settings` is a file that `tune_definitions` wrote."""
    stored = parse_document(Path(settings), "".join(read_text(Path(settings)))) if settings else {}
    if not isinstance(stored, dict):
        raise refusal(settings, "not a settings file written by `sameware definitions tune`")
    chosen, cache = parse(DefinitionSettings, stored | overrides), Cache.open()
    read_judge(chosen.judge)
    table, inputs = _read(definitions, out, chosen, labels=False)
    job = session.begin(chosen, cache, len(table) * 3)
    return DefinitionResult(session.run("definitions:filter_flow", job, cache.put(table), inputs, Path(out).resolve()))


def tune_definitions(
    definitions: Input, out: str | Path, *, labels: str | Path | None = None, **settings: Any
) -> DefinitionResult:
    """Search the published filter's settings. The keywords are the fields of `Grid`, and the other settings.

    `labels` is a table of id pairs (a, b, label); without it, the `concept` column is used.
    """
    searched = {field.name for field in fields(Grid)}
    grid = parse(Grid, {name: value for name, value in settings.items() if name in searched})
    chosen = parse(
        DefinitionSettings,
        {name: value for name, value in settings.items() if name not in searched} | {"method": "paper"},
    )
    table, inputs = _read(definitions, out, chosen, labels=True)
    pairs, cache = Path(labels).resolve() if labels else None, Cache.open()
    if table["paper"].n_unique() < 3:
        raise SamewareError("tuning needs at least three papers: one to test, and two to tune on")
    truth_of(table, pairs, inputs["inputs"][0]["path"])
    lacking = {letter for letter, column in (("S", "symbol"), ("C", "context")) if table[column].is_null().all()}
    grid = replace(grid, formats=grid.formats or tuple(form for form in get_args(Format) if lacking.isdisjoint(form)))
    models = [locate(name) for name in grid.models or [chosen.model]]
    job = session.begin(replace(chosen, model=models[0].name), cache, len(table) * 30)
    arguments = (cache.put(table.select(COLUMNS)), (cache.put(table), pairs), grid, models, inputs, Path(out).resolve())
    return DefinitionResult(session.run("definitions:tune_flow", job, *arguments))


def evaluate_definitions(result: str | Path | DefinitionResult, labels: Input) -> DefinitionEvaluation:
    """`labels` is the input with a `concept` column, or a table of id pairs (a, b, label)."""
    result = result if isinstance(result, DefinitionResult) else DefinitionResult(result)
    table, sources = result.table("definitions"), sources_of(labels, Cache.open())
    if _holds_pairs(sources[0].path):
        return evaluate_candidates(table, result.candidates, truth_of(table, sources[0].path, None))
    headers = parse(DefinitionSettings, {"column": result.run["settings"]["column"]}).headers
    labelled = read_definitions(sources, headers, labels=True).table
    if len(missing := table.join(labelled, on=["id", "definition"], how="anti")):
        raise refusal(
            sources[0].path, f"lacks {len(missing):,} of the result's definitions, such as {missing['id'][0]!r}"
        )
    table = attach(table, "id", labelled.select("id", "concept"))
    return evaluate_candidates(table, result.candidates, truth_of(table, None, sources[0].path))


def _holds_pairs(path: Path) -> bool:
    try:
        return not read_table(path, PAIR_ROLES).is_empty()
    except InputError:
        return False


def _read(
    given: Input, out: str | Path, settings: DefinitionSettings, labels: bool
) -> tuple[pl.DataFrame, dict[str, Any]]:
    check_replaceable(Path(out).resolve(), MANIFEST)
    sources = sources_of(given, Cache.open())
    table, blank = read_definitions(sources, settings.headers, labels)
    if table.is_empty():
        raise refusal(sources[0].path, "holds no definition")
    if settings.method == "paper" and len(table) < LEAST_DEFINITIONS:
        raise SamewareError(f"UMAP needs at least {LEAST_DEFINITIONS} definitions; --method evidence takes any number")
    if settings.test_paper is not None and settings.test_paper not in table["paper"]:
        raise SamewareError(f"no paper is named {settings.test_paper!r}")
    return table, inventory(digests_of(sources), blank)
