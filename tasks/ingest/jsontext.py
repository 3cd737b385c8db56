"""JSON Lines, and JSON documents."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from ..errors import InputError, Problem, refusal
from ..schema import LINE, MENTIONS
from . import limits
from .sources import opened, pieces

# Declared, so that nothing depends on what the first lines happen to hold. Other fields are inferred from all lines.
DECLARED = {name: MENTIONS[name] for name in ("mention", "mention_id", "type", "docid", "sentence", "relations")}
DECLARED |= {"start": pl.String, "end": pl.String}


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
        raise refusal(path, f"broken JSON: {error.msg}", error.lineno) from None


def read_document(path: Path) -> Any:
    return parse_document(path, "".join(read_text(path)))


def read_lines(path: Path, texts: Iterator[str]) -> pl.DataFrame:
    parts, problems, first = [], [], 1
    for text in texts:
        lines = pl.Series("text", text.removesuffix("\n").split("\n")).to_frame().with_row_index(LINE, first)
        first += len(lines)
        try:
            parts.append(parse_records(path, lines.filter(pl.col("text").str.contains(r"\S"))))
        except InputError as error:
            problems += error.problems
            if len(problems) > 1000 or lines["text"].str.len_bytes()[-1] > limits.LINE_BYTES:
                break
    if problems:
        raise InputError(problems)
    return stack(parts) if parts else pl.DataFrame(schema={**DECLARED, LINE: pl.UInt32})


def from_records(path: Path, records: list[Any]) -> pl.DataFrame:
    """The items of a JSON array. Their positions stand in for line numbers."""
    try:
        texts = pl.Series("text", [orjson.dumps(record) for record in records], pl.Binary).cast(pl.String)
    except orjson.JSONEncodeError:
        raise refusal(path, f"nested more than {limits.NESTING} deep") from None
    return parse_records(path, texts.to_frame().with_row_index(LINE, 1))


def stack(tables: list[pl.DataFrame]) -> pl.DataFrame:
    """Tables one below the other. A column whose types cannot be reconciled becomes JSON text."""
    kinds: dict[str, set[pl.DataType]] = {}
    for table in tables:
        for name, kind in table.schema.items():
            kinds.setdefault(name, set()).add(kind)
    mixed = [name for name, found in kinds.items() if len(found - {pl.Null()}) > 1 and any(k.is_nested() for k in found)]
    if mixed:
        tables = [
            table.with_columns(_as_json(table[name]) for name in mixed if name in table.columns) for table in tables
        ]
    return pl.concat(tables, how="diagonal_relaxed")


def parse_records(path: Path, lines: pl.DataFrame) -> pl.DataFrame:
    if lines.is_empty():
        return pl.DataFrame(schema={**DECLARED, LINE: pl.UInt32})
    _check_limits(path, lines)
    try:
        table = _parse(lines["text"], DECLARED)
    except pl.exceptions.PolarsError:
        table = _parse_irregular(path, lines)
    return table.with_columns(lines[LINE])


def _parse(lines: pl.Series, declared: dict[str, Any]) -> pl.DataFrame:
    data = lines.str.join("\n").cast(pl.Binary).item()
    # Polars refuses to override a field that the file lacks.
    declared = {name: kind for name, kind in declared.items() if f'"{name}"'.encode() in data}
    schema = pl.scan_ndjson(data, infer_schema_length=None).collect_schema()
    if any("struct[0]" in str(kind) or "Struct({})" in str(kind) for kind in schema.values()):
        raise pl.exceptions.SchemaError("Parquet cannot hold an empty object")
    return pl.read_ndjson(data, schema={name: declared.get(name, kind) for name, kind in schema.items()})


def _parse_irregular(path: Path, lines: pl.DataFrame) -> pl.DataFrame:
    """Line by line: to say which are broken, or else to keep fields of changing shape as text."""
    records, problems = [], []
    for number, text in lines.select(LINE, "text").iter_rows():
        try:
            record = json.loads(text, parse_constant=lambda _: None)
            cause = _misshapen(record)
        except ValueError as error:
            record, cause = {}, f"broken JSON: {getattr(error, 'msg', error)} at column {getattr(error, 'colno', 1)}"
        if cause:
            problems.append(Problem(str(path), number, cause))
        records.append(record)
    if problems:
        raise InputError(problems)
    for record in records:
        for name, value in record.items():
            if name != "relations" and isinstance(value, dict | list):
                record[name] = json.dumps(value, ensure_ascii=False)
    try:
        return _parse(pl.Series([json.dumps(record) for record in records]), DECLARED)
    except pl.exceptions.PolarsError as error:
        raise refusal(path, f"its records do not form a table: {str(error).splitlines()[0]}") from None


def _misshapen(record: Any) -> str | None:
    if not isinstance(record, dict):
        return "not a JSON object, as a record must be"
    relations = record.get("relations") or []
    if not isinstance(relations, list) or not all(isinstance(relation, dict) for relation in relations):
        return '"relations" must be a list of objects with "type" and "mention"'
    if not all(isinstance(relation.get(edge), int | None) for relation in relations for edge in ("start", "end")):
        return 'a relation\'s "start" and "end" must be whole numbers'
    return None


def _check_limits(path: Path, lines: pl.DataFrame) -> None:
    text = pl.col("text")
    long = lines.filter(text.str.len_bytes() > limits.LINE_BYTES)
    if len(long):
        raise refusal(path, f"longer than the limit of {limits.LINE_BYTES // 2**20} MiB", long[LINE][0])
    # Polars' parser recurses, so depth is checked first: peel one level of brackets a round.
    deep = lines.filter(text.str.count_matches("{", literal=True) + text.str.count_matches("[", literal=True) > 32)
    deep = deep.with_columns(text.str.replace_all(r'"(?:[^"\\]|\\.)*"|[^\[\]{}]', ""))
    for _ in range(limits.NESTING):
        deep = deep.with_columns(text.str.replace_all(r"[\[{][\]}]", "")).filter(text != "")
        if deep.is_empty():
            return
    cause = f"broken JSON, or nested more than {limits.NESTING} deep"
    raise InputError(Problem(str(path), number, cause) for number in deep[LINE])


def _as_json(column: pl.Series) -> pl.Series:
    if not column.dtype.is_nested():
        return column.cast(pl.String)
    texts = [None if value is None else json.dumps(value, ensure_ascii=False, default=str) for value in column.to_list()]
    return pl.Series(column.name, texts, pl.String)
