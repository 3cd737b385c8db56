"""VARAT's exports: <process>/<paper>/<paper>.xlsx, beside <paper>_article_sentence.txt."""

import re
from itertools import zip_longest
from pathlib import Path

import polars as pl

from ..errors import InputError, refusal
from ..ingest.binary import read_xlsx
from ..ingest.delimited import read_plain_text
from ..ingest.headers import Roles
from ..schema import FILE, LINE

FIELDS = ("identifier_tex", "definition_true", "definition_extracted", "sentence_number", "sentence_with_definition")
ROLES = Roles({field: field for field in FIELDS}, required=FIELDS[:3])
MASK = re.compile(r"MATH_\d{4}")
SCHEMA = {FILE: pl.String, LINE: pl.UInt32} | dict.fromkeys(
    ["paper", "id", "symbol", "definition", "context"], pl.String
)


def is_export(path: Path) -> bool:
    if path.suffix.lower() != ".xlsx":
        return False
    return _sentence_file(path).exists() or (path.stem == path.parent.name and _has_columns(path))


def read_exports(paths: list[Path]) -> pl.DataFrame:
    """A row for each annotated definition. Symbols without one are no loss, so they are not reported."""
    stems = [path.stem for path in paths]
    papers = [
        f"{path.resolve().parent.parent.name}/{path.stem}" if stems.count(path.stem) > 1 else path.stem
        for path in paths
    ]
    return pl.DataFrame(
        [row for path, paper in zip(paths, papers, strict=True) for row in _read(path, paper)], SCHEMA, orient="row"
    )


def _read(path: Path, paper: str) -> list[tuple[object, ...]]:
    sheet, sentences = read_xlsx(path, ROLES), _sentences(_sentence_file(path))
    found = ROLES.assign(sheet.columns)
    cells = (pl.col(found[field]) if field in found else pl.lit(None).alias(field) for field in FIELDS)
    symbols = sheet.select(
        LINE, pl.nth(1).alias("mask"), *(cell.alias(field) for cell, field in zip(cells, FIELDS, strict=True))
    ).rows()
    tex = {mask: symbol for _, mask, symbol, *_ in symbols if symbol}

    def unmasked(text: str | None) -> str | None:
        return " ".join(MASK.sub(lambda mask: tex.get(mask[0], mask[0]), text or "").split()) or None

    rows = []
    for line, mask, symbol, *values, quoted in symbols:
        annotated = list(zip_longest(*((value or "").splitlines() for value in values), fillvalue=""))
        for at, (true, extracted, number) in enumerate(annotated):
            index = number.strip().removesuffix(".0")
            if index.isdigit() and sentences and index not in sentences:
                raise refusal(path, f"sentence {index} is not in {_sentence_file(path).name}", line)
            # A sentence may span lines, so the sheet's own copy can be trusted only where it has one definition.
            context = sentences.get(index) or (quoted if len(annotated) == 1 else None)
            if definition := unmasked(true) or unmasked(extracted):
                rows.append(
                    (
                        str(path),
                        line,
                        paper,
                        f"{paper}/{mask}" + f"/{at + 1}" * bool(at),
                        symbol,
                        definition,
                        unmasked(context),
                    )
                )
    return rows


def _sentence_file(path: Path) -> Path:
    return path.with_name(f"{path.stem}_article_sentence.txt")


def _has_columns(path: Path) -> bool:
    try:
        read_xlsx(path, ROLES)
    except InputError:
        return False
    return True


def _sentences(path: Path) -> dict[str, str]:
    """A line starts a sentence only if it has the next number, since a sentence's own lines may begin with one."""
    sentences: list[str] = []
    for line in read_plain_text(path).split("\n") if path.exists() else []:
        if line.startswith(f"{len(sentences)}\t"):
            sentences.append(line.partition("\t")[2])
        elif sentences:
            sentences[-1] += f" {line}"
    return {str(index): sentence for index, sentence in enumerate(sentences)}
