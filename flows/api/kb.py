"""Make a KB."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from ...tasks.cache import Cache
from ...tasks.errors import SamewareError
from ...tasks.files import check_replaceable
from ...tasks.ingest.labels import read_labelled
from ...tasks.ingest.staged import Input, sources_of
from ...tasks.kb import reviewed, somesci, store
from ...tasks.kb.combine import combine
from ...tasks.kb.registry import draft_from_registry
from ...tasks.publish.result import Result
from ...tasks.settings import Common, parse
from ..runtime import session


def build_kb(mentions: Input, out: str | Path, *, labels: str | Path | None = None, **settings: Any) -> Path:
    """From labelled mentions. `labels` is a JSON list of lists of mention ids; without it, a label column is used."""
    chosen = parse(Common, settings)
    sources = sources_of(mentions, Cache.open())
    labelled = read_labelled(sources, Path(labels) if labels else None, chosen.headers)
    return _build(labelled, out, [source.name for source in sources], chosen)


def import_somesci(out: str | Path, file: str | Path | None = None, **settings: Any) -> Path:
    """From SoMeSci's Linking/artifacts.json, which is downloaded once if no `file` is given."""
    chosen = parse(Common, settings)
    path = Path(file) if file else somesci.download(Cache.open().root / "downloads")
    return _build(somesci.labelled_mentions(path), out, [somesci.CREDIT], chosen)


def import_table(registry: Input, out: str | Path, **settings: Any) -> Path:
    """From a registry with a name column and, if it has them, aliases, identifier, url and developer."""
    chosen = parse(Common, settings)
    sources = sources_of(registry, Cache.open())
    return _build(list(draft_from_registry(sources, chosen.headers)), out, [source.name for source in sources], chosen)


def import_result(result: str | Path | Result, out: str | Path, **settings: Any) -> Path:
    """From a result, or a workspace's current one, with the decisions that shaped it."""
    result = result if isinstance(result, Result) else Result(result)
    chosen = parse(Common, settings)
    return _build(
        reviewed.labelled_mentions(result.mentions, result.entities),
        out,
        [f"the result of {result.run['finished']}"],
        chosen,
    )


def combine_kbs(kbs: Sequence[str | Path], out: str | Path) -> Path:
    """Entries with the same identifier, or the same name and home page, become one. The first KB names them."""
    folders = [store.pin(Path(kb)).path for kb in kbs]
    manifests = list(map(store.describe, folders))
    if len({manifest["model_weights"] for manifest in manifests}) != 1:
        made = "; ".join(f"{folder}: {m['model']}" for folder, m in zip(folders, manifests, strict=True))
        raise SamewareError(f"these KBs were made with different models: {made}" if kbs else "no KB was given")
    sources = list(dict.fromkeys(source for manifest in manifests for source in manifest["sources"]))
    folder = Path(out).resolve()
    store.write_kb(folder, *combine(folders), (manifests[0]["model"], manifests[0]["model_weights"]), sources)
    return folder


def _build(material: pl.DataFrame | list[pl.DataFrame], out: str | Path, sources: list[str], settings: Common) -> Path:
    folder, cache = Path(out).resolve(), Cache.open()
    check_replaceable(folder, store.MANIFEST)
    job = session.begin(settings, cache, len(material if isinstance(material, pl.DataFrame) else material[0]))
    staged = cache.put(material) if isinstance(material, pl.DataFrame) else list(map(cache.put, material))
    return session.run("kb:kb_flow", job, staged, folder, sources)
