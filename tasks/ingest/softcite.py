"""Softcite's output for one paper, *.software.json."""

from pathlib import Path
from typing import Any

import polars as pl

from ..errors import refusal
from .batch import Built, Rows

TYPES = {"environment": "ProgrammingEnvironment", "component": "PlugIn", "implicit": "SoftwareCoreference"}
INTENTS = {"used": "Usage", "created": "Creation", "shared": "Deposition"}
FIELDS = ("software-name", "version", "publisher", "url", "language")
COLUMNS = ("mention", "version", "developer", "software_url", "host_language", "type", "sentence", "start", "end")
COLUMNS += ("paper", "pmcid", "doi", "wikidata_id")


def is_softcite(document: Any) -> bool:
    if not isinstance(document, dict) or not isinstance(mentions := document.get("mentions"), list):
        return False
    return "application" in document or any(isinstance(item, dict) and "software-name" in item for item in mentions[:5])


def from_softcite(path: Path, document: dict[str, Any]) -> Rows:
    """The document's own "date" is that of the extraction, so it is not read."""
    rows = []
    try:
        about = {name.lower(): value for name, value in (document.get("metadata") or {}).items()}
        paper = path.name.removesuffix(".gz").removesuffix(".json").removesuffix(".software")
        for mention in document["mentions"]:
            rows.append((*_read(mention), paper, about.get("pmcid"), about.get("doi"), mention.get("wikidataId")))
    except (AttributeError, TypeError):
        raise refusal(path, f"mention {len(rows) + 1} is not shaped as Softcite writes it") from None
    return Rows(COLUMNS, _build, range(1, len(rows) + 1), rows)


def _read(mention: dict[str, Any]) -> tuple[object, ...]:
    parts = [mention.get(field) or {} for field in FIELDS]
    attributes = mention.get("mentionContextAttributes")
    intent = "Unknown" if not attributes else "Mention"
    intent = next(
        (word for flag, word in INTENTS.items() if attributes and attributes.get(flag, {}).get("value")), intent
    )
    sentence, raw, start = mention.get("context"), parts[0].get("rawForm") or "", parts[0].get("offsetStart") or 0
    # Some offsets are those of the paragraph, or are off by a few characters.
    if not (sentence or "").startswith(raw, start):
        start = (sentence or "").find(raw)
    span = (start, start + len(raw)) if start >= 0 else (None, None)
    kind = f"{TYPES.get(mention.get('software-type', ''), 'Application')}_{intent}"
    return *(part.get("normalizedForm") or part.get("rawForm") for part in parts), kind, sentence, *span


def _build(places: pl.DataFrame, rows: list[tuple[object, ...]]) -> Built:
    columns = zip(COLUMNS, zip(*rows, strict=True), strict=True)
    return places.with_columns(pl.Series(name, values, pl.String, strict=False) for name, values in columns), []
