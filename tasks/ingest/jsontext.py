"""JSON Lines, and JSON documents."""

import io
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from ..errors import Problem, refusal
from ..schema import FILE, LINE, MENTIONS
from . import limits
from .batch import Built, Rows
from .sources import opened, pieces, split_lines

# Declared, so that nothing depends on what the first lines happen to hold. Other fields are inferred from all lines.
DECLARED = {name: MENTIONS[name] for name in ("mention", "mention_id", "type", "docid", "sentence", "relations")}
DECLARED |= {"start": pl.String, "end": pl.String}
TOO_DEEP = f"nested more than {limits.NESTING} deep"


def read_text(path: Path) -> Iterator[str]:
    with opened(path) as stream:
        try:
            yield from pieces(io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)[:4])))
        except UnicodeDecodeError as error:
            near = error.object[max(error.start - 20, 0) : error.end + 20].decode(errors="replace")
            raise refusal(path, f"JSON must be UTF-8, and this is not, near {near!r}; save it as UTF-8") from None


def parse_document(path: Path, text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise refusal(path, TOO_DEEP if "depth" in error.msg else f"broken JSON: {error.msg}", error.lineno) from None


def from_lines(path: Path, texts: Iterable[str]) -> Iterator[Rows]:
    first, shape = 1, None
    for text in texts:
        lines = split_lines(path, text, first)
        shape = shape or _fields(next((line for line in lines if line.strip()), ""))
        yield Rows(shape, _build, range(first, first + len(lines)), lines)
        first += len(lines)


def from_records(path: Path, records: list[Any]) -> Rows:
    """The items of a JSON array. Their positions stand in for line numbers."""
    try:
        lines = [orjson.dumps(record).decode() for record in records]
    except orjson.JSONEncodeError:
        raise refusal(path, TOO_DEEP) from None
    return Rows(_fields(lines[0] if lines else ""), _build, range(1, len(lines) + 1), lines)


def _fields(line: str) -> tuple[str, ...]:
    with suppress(ValueError, TypeError):
        return "json", *sorted(dict(orjson.loads(line)))
    return ("json",)


def _build(places: pl.DataFrame, texts: list[str]) -> Built:
    lines = places.with_columns(pl.Series("text", texts, pl.String).str.strip_chars("\ufeff \t\r")).filter(
        pl.col("text") != ""
    )
    deep = _too_deep(lines)
    problems = [Problem(file, line, f"broken JSON, or {TOO_DEEP}") for file, line in deep.select(FILE, LINE).rows()]
    lines = lines.join(deep, on=[FILE, LINE], how="anti", maintain_order="left") if problems else lines
    try:
        return _parse(lines), problems
    except pl.exceptions.PolarsError:
        regular, broken = _regularise(lines)
    try:
        return _parse(regular), problems + broken
    except pl.exceptions.PolarsError as error:
        cause = f"its records do not form a table: {str(error).splitlines()[0]}"
        return places.clear(), [Problem(file, None, cause) for file in places[FILE].unique()]


def _parse(lines: pl.DataFrame) -> pl.DataFrame:
    if lines.is_empty():
        return lines.drop("text")
    data = lines["text"].str.join("\n").cast(pl.Binary).item()
    schema = pl.scan_ndjson(data, infer_schema_length=None).collect_schema()
    if (
        not schema
        or any("Struct({})" in str(kind) for kind in schema.values())
        or not lines["text"].str.starts_with("{").all()
    ):
        raise pl.exceptions.SchemaError("not objects, or an empty one, which Parquet cannot hold")
    table = pl.read_ndjson(data, schema={name: DECLARED.get(name, kind) for name, kind in schema.items()})
    return table.with_columns(lines[FILE], lines[LINE])


def _regularise(lines: pl.DataFrame) -> Built:
    """Line by line: say which are broken, and turn fields of changing shape into text."""
    texts, problems = [], []
    for file, number, text in lines.select(FILE, LINE, "text").iter_rows():
        try:
            record = json.loads(text, parse_constant=lambda _: None)
            cause = _misshapen(record)
        except ValueError as error:
            record, cause = {}, f"broken JSON: {getattr(error, 'msg', error)} (column {getattr(error, 'colno', 1)})"
        if cause:
            problems.append(Problem(file, number, cause))
            record = {}
        nested = {
            name: value for name, value in record.items() if name != "relations" and isinstance(value, dict | list)
        }
        flat: dict[str, Any] = record | {name: json.dumps(value, ensure_ascii=False) for name, value in nested.items()}
        if flat.get("relations"):
            flat["relations"] = list(map(_with_whole_offsets, record["relations"]))
        texts.append(json.dumps(flat) if flat else None)
    return lines.with_columns(pl.Series("text", texts, pl.String)).drop_nulls("text"), problems


def _misshapen(record: Any) -> str | None:
    if not isinstance(record, dict):
        return "not a JSON object, as a record must be"
    relations = record.get("relations")
    if relations is None:
        return None
    if not isinstance(relations, list) or not all(isinstance(relation, dict) for relation in relations):
        return '"relations" must be a list of objects with "type" and "mention"'
    return None


def _with_whole_offsets(relation: dict[str, Any]) -> dict[str, Any]:
    """Offsets are not needed for grouping, so one that is no number is left out."""
    offsets = {edge: str(relation.get(edge)).strip().removesuffix(".0") for edge in ("start", "end")}
    return relation | {
        edge: int(text) if text.isdecimal() and len(text) < 18 else None for edge, text in offsets.items()
    }


def _too_deep(lines: pl.DataFrame) -> pl.DataFrame:
    """Polars' parser recurses, so depth is checked first: peel one level of brackets a round."""
    text = pl.col("text")
    brackets = text.str.count_matches("{", literal=True) + text.str.count_matches("[", literal=True)
    deep = lines.filter(brackets > limits.NESTING).with_columns(
        text.str.replace_all(r'"(?:[^"\\]|\\.)*"|[^\[\]{}]', "")
    )
    for _ in range(limits.NESTING):
        if not deep.is_empty():
            deep = deep.with_columns(text.str.replace_all(r"[\[{][\]}]", "")).filter(text != "")
    return deep
