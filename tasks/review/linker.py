"""Link names to a KB with the DAG's own steps, called directly. There is no corpus, so there are no blocks."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from ..cache import Cache
from ..decisions.table import open_decisions
from ..errors import SamewareError
from ..frames import attach
from ..ingest.limits import NAME_CHARACTERS
from ..job import Model, cores
from ..kb import store
from ..names.evidence import collapse
from ..schema import DOCUMENT, MENTIONS
from ..settings import Settings, parse
from ..spelling.forms import forms

if TYPE_CHECKING:
    from ..neighbours import Neighbours

LINKED = pl.Schema(
    {"unit": pl.UInt32, "kb": pl.UInt32, "reason": pl.String, "score": pl.Float64, "linked_to": pl.String}
)


class Linker:
    """A KB, loaded once. The encoder is loaded only when a name is not one of its aliases."""

    def __init__(self, kb: str | Path, **settings: Any) -> None:
        self._pinned = store.pin(Path(kb))
        self._settings = parse(Settings, {"model": store.describe(Path(kb))["model"]} | settings)
        self._kb = store.open_kb(self._pinned, Cache.open())

    def lookup(self, names: str | Iterable[str]) -> pl.DataFrame:
        """For each name, its KB `entity` and `external_id` (null if it has none), the `reason` and the `score`."""
        asked = pl.Series("name", [names] if isinstance(names, str) else list(names), pl.String)
        distinct = asked.filter(asked.str.strip_chars() != "").unique().sort()
        if (distinct.str.len_chars() > NAME_CHARACTERS).any():
            raise SamewareError(f"a name is over {NAME_CHARACTERS:,} characters long")
        spelled = forms(distinct)
        near = self._kb.aliases.filter(
            pl.col("core").is_in(spelled["core"].implode()) | pl.col("key").is_in(spelled["key"].implode())
        )
        found = self._link(distinct, self._kb.aliases.join(near, on="entity", how="semi"), scored=False)
        if len(unsettled := found.filter(pl.col("kb").is_null())["name"]):
            found = pl.concat([found.drop_nulls("kb"), self._link(unsettled, self._kb.aliases, scored=True)])
        known = self._kb.entities.select("external_id", kb="entity", entity="name")
        table = attach(attach(asked.to_frame(), "name", found.drop_nulls("kb")), "kb", known)
        return table.select("name", "entity", "external_id", "reason", "score", "linked_to")

    def _link(self, names: pl.Series, aliases: pl.DataFrame, scored: bool) -> pl.DataFrame:
        blank = (pl.lit(None, MENTIONS["type"]).alias("type"), pl.lit([], MENTIONS["relations"]).alias("relations"))
        mentions = names.to_frame("mention").with_columns(*blank, pl.col("mention").alias(DOCUMENT))
        units, members, statements = collapse(mentions, self._kb._replace(aliases=aliases), open_decisions(None))
        linked = units.select("unit", "kb", reason=pl.lit("kb alias"), score=1.0, linked_to="spelling")
        if scored and self._centroids is not None and units["text"].is_not_null().any():
            linked = self._score(units, statements)
        return attach(members.with_columns(name=names), "unit", linked.select(*LINKED))

    def _score(self, units: pl.DataFrame, statements: pl.DataFrame) -> pl.DataFrame:
        from .. import workers
        from ..embed.store import loading
        from ..link.search import search_kb
        from ..merge.evidence import merge
        from ..score.pairs import find_pairs
        from ..score.scorer import apply_scorer, read_scorer

        texts = units["text"].drop_nulls().unique().sort().to_list()
        with workers.borrow(cores(), loading(self._model)) as worker:
            index = self._index
            embedded = worker.run(
                workers.Call(".embed.encoder", "embed_texts", (self._model.folder, self._model.revision, texts))
            )
        matches = search_kb(units, embedded, index, self._settings)
        no_clusters = pl.DataFrame(schema=dict.fromkeys(["unit", "nearest", "cluster"], pl.UInt32))
        pairs = find_pairs(units, statements, matches, no_clusters, embedded, self._centroids)
        scored = apply_scorer(*pairs, read_scorer(self._settings.scorer))
        places, _ = merge(units, scored, open_decisions(None), self._settings.threshold)
        return places.with_columns(linked_to=units["spelling"].gather(places["target"]))

    @cached_property
    def _model(self) -> Model:
        from ..embed.model import locate

        store.check_model(self._pinned.path, model := locate(self._settings.model))
        return model

    @cached_property
    def _centroids(self) -> pl.Series | None:
        return store.centroids(self._pinned, "evidence")

    @cached_property
    def _index(self) -> "Neighbours | None":
        from ..neighbours import Neighbours

        return None if self._centroids is None else Neighbours(self._centroids)
