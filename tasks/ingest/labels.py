"""Labels and groupings: JSON lists of lists of mention ids."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from ..errors import InputError, Problem, refusal
from ..frames import attach, flatten
from ..schema import DOCUMENT, MENTIONS
from ..sets import DisjointSets
from .corpus import read_corpus, read_table
from .headers import Roles
from .jsontext import parse_document, read_text
from .sources import Source
from .standard import LABEL, problems_in

PAIR_ROLES = Roles({"a": "a id_a", "b": "b id_b", "label": "label equivalent same"}, required=("a", "b", "label"))
VERDICTS = dict.fromkeys(["same", "equivalent", "true", "yes", "1"], True)
VERDICTS |= dict.fromkeys(["different", "non-equivalent", "false", "no", "0"], False)


def read_clusters(path: Path, known: pl.Series | None = None) -> pl.DataFrame:
    """Rows of `mention_id` and `cluster`. With `known`, any other id is an error."""
    text = "".join(read_text(path))
    clusters = parse_document(path, text)
    if not isinstance(clusters, list) or not all(
        isinstance(cluster, list) and all(type(id) in (str, int) for id in cluster) for cluster in clusters
    ):
        raise refusal(path, 'must be a list of lists of mention ids, such as [["m1", "m2"], ["m3"]]')
    table = to_table([list(map(str, cluster)) for cluster in clusters]).unique(maintain_order=True)
    ids = table["mention_id"]
    wrong = dict.fromkeys(ids.filter(ids.is_duplicated()), "stands in two clusters")
    if known is not None:
        wrong |= dict.fromkeys(ids.filter(~ids.is_in(known.implode())), "is not among the mentions")
    if wrong:
        raise InputError(
            Problem(str(path), _line_of(id, text) if at < 100 else None, f"the id {id!r} {cause}")
            for at, (id, cause) in enumerate(wrong.items())
        )
    return table


def to_table(clusters: list[list[str]]) -> pl.DataFrame:
    return flatten(
        pl.Series("mention_id", clusters, pl.List(pl.String)).to_frame().with_row_index("cluster"), "mention_id"
    )


def read_labelled(sources: list[Source], labels: Path | None, headers: Mapping[str, str]) -> pl.DataFrame:
    """The mentions, with their gold `cluster` or null: from a labels file, else from the table's label column."""
    corpus = read_corpus(sources, headers).mentions
    mentions = corpus.select(*MENTIONS, DOCUMENT)
    if labels:
        return attach(mentions, "mention_id", read_clusters(labels, mentions["mention_id"]))
    if LABEL not in corpus.columns:
        raise refusal(sources[0].path, "no labels: give --labels FILE, or name a column with --column label=HEADER")
    return mentions.with_columns(cluster=corpus[LABEL].rank("dense"))


def read_pairs(path: Path, ids: pl.Series) -> pl.DataFrame:
    """Labelled pairs of ids, as their positions `a` and `b`, and whether they are the `same`."""
    rows = read_table(path, PAIR_ROLES)
    rows = rows.with_columns(same=pl.col("label").str.to_lowercase().replace_strict(VERDICTS, default=None))
    problems = problems_in(rows.filter(pl.col("same").is_null()), pl.lit("the label must be same or different"))
    for side in "ab":
        unknown = rows.filter(~pl.col(side).is_in(ids.implode()).fill_null(False))
        problems += problems_in(unknown, pl.format("the id '{}' is not in the input", pl.col(side).fill_null("")))
    if problems:
        raise InputError(problems)
    return rows.select(pl.col("a", "b").replace_strict(ids, range(len(ids)), return_dtype=pl.UInt32), "same")


def clusters_of_pairs(pairs: pl.DataFrame, count: int) -> tuple[pl.Series, pl.DataFrame]:
    """Each position's cluster by the same-pairs, and the clusters `a` and `b` that are known to differ."""
    sets: DisjointSets[int] = DisjointSets()
    for a, b in pairs.filter("same").select("a", "b").rows():
        sets.join(a, b)
    clusters = pl.Series("cluster", list(map(sets.find, range(count))), pl.UInt32)
    apart = pairs.filter(~pl.col("same"))
    return clusters, pl.DataFrame({side: clusters.gather(apart[side]) for side in "ab"})


def _line_of(id: str, text: str) -> int | None:
    at = text.rfind(f'"{id}"')
    return text.count("\n", 0, at) + 1 if at >= 0 else None
