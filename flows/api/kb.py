"""Make a KB."""

from pathlib import Path
from typing import Any

import polars as pl

from ...tasks.cache import Cache
from ...tasks.files import check_replaceable
from ...tasks.ingest.labels import read_labelled
from ...tasks.ingest.staged import Input, sources_of
from ...tasks.kb.store import MANIFEST
from ...tasks.settings import Common, parse
from ..runtime import session


def build_kb(mentions: Input, out: str | Path, *, labels: str | Path | None = None, **settings: Any) -> Path:
    """From labelled mentions. `labels` is a JSON list of lists of mention ids; without it, a label column is used."""
    chosen = parse(Common, settings)
    sources = sources_of(mentions, Cache.open())
    labelled = read_labelled(sources, Path(labels) if labels else None, chosen.headers)
    return _build(labelled, out, [source.name for source in sources], chosen)


def _build(material: pl.DataFrame | list[pl.DataFrame], out: str | Path, sources: list[str], settings: Common) -> Path:
    folder, cache = Path(out).resolve(), Cache.open()
    check_replaceable(folder, MANIFEST)
    session.start_server()
    job = session.make_job(settings, cache, len(material if isinstance(material, pl.DataFrame) else material[0]))
    session.warm_up(job, new_input=True)
    staged = cache.put(material) if isinstance(material, pl.DataFrame) else list(map(cache.put, material))
    return session.run("kb:kb_flow", job, staged, folder, sources)
