"""Read many files into one corpus."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ..errors import InputError, Problem
from ..frames import stack
from ..schema import DOI, FILE, LINE, MENTIONS, PMCID
from .formats import read_raws
from .headers import MENTION_ROLES, Roles
from .papers import with_documents
from .sources import Source, find_sources
from .standard import Standardised, standardise, text_of

EMPTY = pl.DataFrame(schema={FILE: pl.String, LINE: pl.UInt32, **MENTIONS, PMCID: pl.String, DOI: pl.String}).drop(
    "mention_id", "corpus"
)


class Corpus(NamedTuple):
    mentions: pl.DataFrame
    nameless: pl.DataFrame


def read_files(sources: list[Source], headers: Mapping[str, str], whole_input: bool = True) -> Standardised:
    """The rows of the sound files, and the problems of the others."""
    roles = MENTION_ROLES.naming(headers)
    raws, problems = read_raws([source.path for source in sources], roles, whole_input)
    parts = [standardise(raw, roles) for raw in raws]
    problems += [problem for part in parts for problem in part.problems]
    sound = ~pl.col(FILE).is_in({problem.file for problem in problems})
    table = stack([EMPTY, *(part.table for part in parts)])
    nameless = pl.concat([EMPTY.select(FILE, LINE), *(part.nameless for part in parts)])
    return Standardised(table.filter(sound), nameless.filter(sound), problems)


def read_corpus(sources: list[Source], headers: Mapping[str, str]) -> Corpus:
    table, nameless, problems = read_files(sources, headers)
    if problems:
        raise InputError(problems)
    names = corpus_names({str(source.path): source.name for source in sources})
    collide = table["source_id"].n_unique() < len(table)
    return Corpus(identify(table, names, prefixed=collide), nameless)


def read_table(path: Path, roles: Roles) -> pl.DataFrame:
    """Any file as its file, its line, and one text column for each role."""
    raws, problems = read_raws([source.path for source in find_sources([path])], roles)
    if problems:
        raise InputError(problems)
    blank = pl.DataFrame(schema={FILE: pl.String, LINE: pl.UInt32})
    return by_role(raws[0] if raws else blank, roles)


def by_role(raw: pl.DataFrame, roles: Roles) -> pl.DataFrame:
    found = roles.assign(raw.columns)
    return raw.select(FILE, LINE, *(text_of(raw, found.get(role)).alias(role) for role in roles.usual))


def identify(table: pl.DataFrame, names: Mapping[str, str], prefixed: bool) -> pl.DataFrame:
    """Give every mention its corpus, its id and its document."""
    table = table.with_columns(corpus=pl.col(FILE).replace_strict(dict(names), return_dtype=pl.String))
    table = table.with_columns(mention_id=pl.format("{}:{}", "corpus", "source_id") if prefixed else "source_id")
    if prefixed and len(clash := table.filter(pl.col("mention_id").is_duplicated())):
        rows = clash.select(FILE, LINE, "mention_id").iter_rows()
        raise InputError(
            Problem(file, line, f"the id {id!r} is not unique; rename the file") for file, line, id in rows
        )
    table = with_documents(table)
    first = MENTIONS.names()
    return table.select(table[name] for name in [*first, *(name for name in table.columns if name not in first)])


def corpus_names(files: Mapping[str, str]) -> dict[str, str]:
    """For each file the shortest name that no other has: without its extension, with it, or its whole path."""

    def choices(file: str) -> Iterable[str]:
        name = files[file]
        return os.path.splitext(name.removesuffix(".gz"))[0].removesuffix(".software"), name, file

    uses = Counter(choice for file in files for choice in set(choices(file)))
    return {file: next((choice for choice in choices(file) if uses[choice] == 1), file) for file in files}
