"""Why a name is in its entity, and why two names are or are not together."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

import polars as pl
from rapidfuzz import process

from ..decisions.table import open_decisions
from ..errors import SamewareError
from ..score.scorer import MEANINGS
from ..spelling.forms import key
from .result import Result

Row = dict[str, Any]
ENDS = {
    "same name": "is the name that the others of its entity lead to",
    "kb alias": "is an alias in the KB",
    "placeholder": "is a placeholder, and stays within its document",
    "ignored": "is not software, by a decision",
}


@dataclass(frozen=True)
class Step:
    """One link, or one pair that was not linked. `evidence` holds what each observation adds to the log-odds."""

    text: str
    score: float | None = None
    evidence: list[tuple[str, float]] = field(default_factory=list)

    def __str__(self) -> str:
        head = self.text if self.score is None else f"{self.text}, score {self.score:.3f}"
        return "\n".join([head, *(f"  {weight:+.1f}  {meaning}" for meaning, weight in self.evidence)])


@dataclass(frozen=True)
class Explanation:
    summary: str
    steps: list[Step]
    together: bool | None = None  # for two names

    def __str__(self) -> str:
        return "\n".join([self.summary, *(textwrap.indent(str(step), "  ") for step in self.steps)])


def explain(result: Result, a: str, b: str | None = None) -> Explanation:
    names, links = result.table("names"), result.table("links")
    ours = _find(names, a)
    if b is None:
        return _alone(result, ours, names, links)
    theirs = _find(names, b)
    shared = [(x, y) for x in ours for y in theirs if x["entity_id"] and x["entity_id"] == y["entity_id"]]
    if not shared:
        summary = f"{a!r} is in {_entity(result, ours[0])}, and {b!r} is in {_entity(result, theirs[0])}."
        return Explanation(summary, _apart(result, ours[0], theirs[0], links), together=False)
    first, second = (_chain(row, names) for row in shared[0])
    met = {row["unit"] for row in first} & {row["unit"] for row in second}
    steps = [_link(row, links) for row in first + second if row["unit"] not in met]
    steps = steps or [Step("They are one name: case, accents, spaces and punctuation do not count")]
    return Explanation(f"{a!r} and {b!r} are both in {_entity(result, shared[0][0])}.", steps, together=True)


def _find(names: pl.DataFrame, name: str) -> list[Row]:
    """A row for each sense, the exact spelling and the commonest first."""
    rows = names.filter(key(pl.col("spelling")) == key(pl.lit(name)))
    if rows.is_empty():
        close = process.extract(
            name, names["spelling"].unique().sort().to_list(), processor=str.lower, limit=3, score_cutoff=80
        )
        hint = f" Nearest: {', '.join(repr(match[0]) for match in close)}" if close else ""
        raise SamewareError(f"no mention is spelt {name!r}.{hint}")
    rows = rows.sort(pl.col("spelling") == name, "mentions", descending=True, maintain_order=True)
    return rows.unique("entity_id", keep="first", maintain_order=True).rows(named=True)


def _entity(result: Result, row: Row) -> str:
    if row["entity_id"] is None:
        return "no entity"
    entity = result.entities.filter(entity_id=row["entity_id"]).row(0, named=True)
    return f"{entity['entity_id']} ({entity['name']}, {entity['mentions']:,} mentions)"


def _alone(result: Result, senses: list[Row], names: pl.DataFrame, links: pl.DataFrame) -> Explanation:
    first, *others = senses
    steps = [_link(row, links) for row in _chain(first, names)]
    refused = links.filter(
        (pl.col("a_unit") == first["unit"]) & pl.col("a_entity_id").ne_missing(pl.col("b_entity_id"))
    )
    steps += map(_refusal, refused.head(2).rows(named=True))
    steps += [Step(f"Other mentions of it are in {_entity(result, row)}{_sense(row)}") for row in others[:5]]
    return Explanation(f"{first['spelling']!r} is in {_entity(result, first)}{_sense(first) if others else ''}.", steps)


def _sense(row: Row) -> str:
    sense = row["sense"]
    return (
        ""
        if not sense or row["reason"] == "placeholder"
        else ", as the KB has it"
        if sense.startswith("kb ")
        else f", going by {sense!r}"
    )


def _chain(row: Row, names: pl.DataFrame) -> list[Row]:
    """Up to the head of its entity, or to an alias that only the KB has."""
    chain = [row]
    while (above := chain[-1]["linked_unit"]) is not None and len(rows := names.filter(unit=above)):
        chain.append(rows.row(0, named=True))
    return chain


def _link(row: Row, links: pl.DataFrame) -> Step:
    name, target, reason = row["spelling"], row["linked_to"], row["reason"]
    if target is None:
        return Step(
            f"{name!r} {ENDS.get(reason, f'is linked to the KB by {reason}')}", None if reason in ENDS else row["score"]
        )
    ends = [row["unit"], row["linked_unit"]]
    scored = links.filter(pl.col("a_unit").is_in(ends), pl.col("b_unit").is_in(ends), outcome="accepted").rows(
        named=True
    )
    if scored:
        how = f"proposed by {', '.join(scored[0]['proposers'])}"
        return Step(f"{name!r} is linked to {target!r}: {how}", row["score"], _evidence(scored[0]))
    return Step(f"{name!r} is linked to {target!r}: {reason}", None if row["score"] == 1 else row["score"])


def _evidence(link: Row) -> list[tuple[str, float]]:
    notes = sorted(link["evidence"] or [], key=lambda note: -abs(note["weight"]))
    return [(MEANINGS.get(n["feature"], (0, n["feature"]))[1], n["weight"]) for n in notes if abs(n["weight"]) >= 0.05]


def _refusal(link: Row) -> Step:
    return Step(f"{link['a']!r} is not linked to {link['b']!r}: {link['outcome']}", link["score"], _evidence(link))


def _apart(result: Result, a: Row, b: Row, links: pl.DataFrame) -> list[Step]:
    steps = [_link(row, links) for row in (a, b) if row["reason"] in ("ignored", "placeholder")]
    if steps:
        return steps
    ids, units = [a["entity_id"], b["entity_id"]], [a["unit"], b["unit"]]
    holds = [set(pl.select(key(pl.lit(result.entities.filter(entity_id=id)["aliases"][0]))).to_series()) for id in ids]
    for decision in result.run["decisions"]:
        keys = {pl.select(key(pl.lit(decision[side] or ""))).item() for side in "ab"}
        if decision["decision"] == "different" and keys & holds[0] and keys & holds[1]:
            steps.append(
                Step(
                    f"Line {decision['line']} of the decisions says that {decision['a']!r} and {decision['b']!r} differ"
                )
            )
    if result.entities.filter(pl.col("entity_id").is_in(ids))["kb_name"].is_not_null().all():
        steps.append(Step("They are two entities of the KB, which only a decision can join"))
    between = links.filter(
        pl.col("a_entity_id").is_in(ids),
        pl.col("b_entity_id").is_in(ids),
        pl.col("a_entity_id") != pl.col("b_entity_id"),
    )
    direct = pl.col("a_unit").is_in(units) & pl.col("b_unit").is_in(units)
    steps += map(_refusal, between.sort(direct, "score", descending=True).head(2).rows(named=True))
    return steps if len(between) else [*steps, _unproposed(result, a["spelling"], b["spelling"])]


def _unproposed(result: Result, a: str, b: str) -> Step:
    if result.run["settings"]["method"] == "paper":
        return Step("They share no KB entity, canonical name or HDBSCAN cluster")
    from ..kb.store import empty_kb
    from ..names.evidence import collapse
    from ..schema import DOCUMENT
    from ..score.pairs import describe_commonest
    from ..score.scorer import apply_scorer

    mentions = result.table("mentions", "mention_id", "mention", "type", "docid", "relations")
    mentions = mentions.filter(pl.col("mention").str.strip_chars().is_in([a, b])).with_columns(
        pl.coalesce("docid", "mention_id").alias(DOCUMENT)
    )
    scored = apply_scorer(
        *describe_commonest(collapse(mentions, empty_kb(), open_decisions(None))[0]), result.run["scorer"]
    )
    text = "No step proposed the pair"
    if scored.is_empty():
        return Step(f"{text}: they are two senses of one name")
    return Step(
        f"{text}. On spelling and evidence alone it would get", scored["score"][0], _evidence(scored.row(0, named=True))
    )
