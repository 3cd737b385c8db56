"""Resolve a corpus, and go on after a failed block."""

import json
import shutil
import tempfile
import weakref
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ...tasks.cache import Cache
from ...tasks.cluster.outcome import BlockError, blocks_to_skip
from ...tasks.decisions.file import stage_decisions
from ...tasks.errors import refusal
from ...tasks.files import check_replaceable, write_json
from ...tasks.ingest.sources import Source
from ...tasks.ingest.staged import Input, sources_of, stage
from ...tasks.publish.result import MANIFEST, Result
from ...tasks.score.scorer import read_scorer
from ...tasks.settings import Settings, parse
from ...tasks.workspace.layout import CONFIG
from ..runtime import session
from .workspace import retry_update

FAILED_RUN = ".failed.json"


def resolve(
    corpus: Input,
    out: str | Path | None = None,
    *,
    kb: str | Path | None = None,
    decisions: str | Path | None = None,
    **settings: Any,
) -> Result:
    """Group the mentions of files, folders, globs or a frame into entities.

    The keywords are the fields of `Settings`. Without `out`, the files last as long as the returned object.
    """
    chosen = parse(Settings, settings)
    sources = sources_of(corpus, Cache.open())
    folder = Path(out or tempfile.mkdtemp(prefix="sameware-")).resolve()
    result = _resolve(sources, folder if out else folder / "result", _path(kb), _path(decisions), chosen)
    if not out:
        weakref.finalize(result, shutil.rmtree, folder, ignore_errors=True)
    return result


def retry(folder: str | Path, block: str | None = None, **limits: Any) -> Result:
    """Run again what failed in a result folder or a workspace. Finished steps and blocks come from the cache."""
    folder = Path(folder).resolve()
    if (folder / CONFIG).is_file():
        return retry_update(folder, block, limits)
    if not (folder / FAILED_RUN).is_file():
        raise refusal(folder, "no failed run to retry")
    failed = json.loads((folder / FAILED_RUN).read_bytes())
    sources = [Source(Path(path), name) for path, name in failed["sources"]]
    settings = parse(Settings, failed["settings"] | limits)
    skipped = blocks_to_skip(failed["blocks"], block)
    return _resolve(sources, folder, _path(failed["kb"]), _path(failed["decisions"]), settings, skipped)


def _resolve(
    sources: list[Source],
    out: Path,
    kb: Path | None,
    decisions: Path | None,
    settings: Settings,
    skipped: tuple[str, ...] = (),
) -> Result:
    check_replaceable(out, MANIFEST)
    read_scorer(settings.scorer)
    cache = Cache.open()
    ruled = stage_decisions(decisions, cache) if decisions else None
    session.start_server()
    corpus = stage(sources, settings.headers, cache)
    job = replace(session.make_job(settings, cache, corpus.size, kb, ruled), skipped_blocks=skipped)
    session.warm_up(job, corpus.is_new)
    try:
        session.run("mentions:resolve_flow", job, corpus, out)
    except BlockError as error:
        request = {
            "sources": [(source.path.resolve(), source.name) for source in sources],
            "kb": kb,
            "decisions": decisions,
        }
        request["settings"] = asdict(settings) | {"scorer": _path(settings.scorer)}
        write_json(out / FAILED_RUN, request | {"blocks": [outcome.block for outcome in error.failed]})
        raise
    (out / FAILED_RUN).unlink(missing_ok=True)
    cache.prune()
    return Result(out)


def _path(given: str | Path | None) -> Path | None:
    return Path(given).resolve() if given else None
