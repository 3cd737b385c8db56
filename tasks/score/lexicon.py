"""The corpus as the scorer sees it: one record for each core, with the evidence of all its names."""

from collections import Counter
from typing import NamedTuple

import polars as pl

from ..frames import attach
from ..spelling.makers import PACKAGE_INDEX, developer_words


class Name(NamedTuple):
    unit: int
    core: str
    words: str
    weight: int  # documents, here and in the KB
    kb: int | None
    type: str | None
    ragged: bool
    developers: list[str]
    urls: list[str]
    hosts: list[str]


def with_heads(units: pl.DataFrame) -> pl.DataFrame:
    """The linkable units, each with the `head` that speaks for all the names of its core."""
    table = units.filter(role="name").with_columns(weight=pl.col("documents").list.len() + pl.col("known"))
    best_first = [pl.col("kb").is_not_null(), pl.col("name") == pl.col("core"), "weight", "unit"]
    heads = table.sort(best_first, descending=True).group_by("core", "sense").agg(head=pl.col("unit").first())
    return attach(table, ["core", "sense"], heads)


def pool(headed: pl.DataFrame) -> pl.DataFrame:
    """A row for each head."""
    lists = ("developers", "urls", "hosts", "brands", "documents")
    together = headed.group_by(unit="head").agg(
        pl.col("weight").sum(), pl.col("ragged").all(), pl.col(*lists).list.explode(empty_as_null=False).unique().sort()
    )
    own = headed.filter(pl.col("unit") == pl.col("head")).select("unit", "core", "sense", "words", "kb", "type", "text")
    return attach(own, "unit", together)


class Lexicon:
    def __init__(self, heads: pl.DataFrame) -> None:
        self.names = {row[0]: Name(*row) for row in heads.select(*Name._fields).iter_rows()}
        # Where a core has several senses, a look-up by spelling finds the commonest.
        self.by_core = {name.core: name for name in sorted(self.names.values(), key=lambda n: (n.weight, n.unit))}
        self.numbered = Counter(stem for core in self.by_core if (stem := core.rstrip("0123456789")) != core)
        developers = {developer for name in self.names.values() for developer in name.developers}
        self.makers = {word for words in map(developer_words, developers) if len(words) == 1 for word in words}
        self.makers.update(heads["brands"].explode(empty_as_null=False))
        # A URL that many names give is that of a repository, not of a program.
        uses = Counter(url for name in self.names.values() for url in name.urls)
        self.portals = {
            url for url, count in uses.items() if count > 3 or ("/" not in url and PACKAGE_INDEX.search(url))
        }
        self._lengths = Counter(map(len, self.by_core))

    def chance_of_initials(self, length: int) -> float:
        """That any initials of this length are some name in the corpus. About 15 letters are in common use."""
        return self._lengths[length] / 15 ** min(length, 10)
