"""The default method's units: distinct names with their evidence, and the KB's aliases beside them."""

import polars as pl

from ..decisions.table import decided_name, is_ignored
from ..frames import attach, commonest
from ..kb.store import KB
from ..schema import DOCUMENT, coarse_type
from ..spelling.forms import forms, key
from ..spelling.makers import address
from ..spelling.stated import other_names, relations_of
from .claims import entity_clues, trusted_aliases
from .homonyms import Homonyms, find_homonyms, mention_senses
from .senses import DEVELOPER, LONG_FORM, URL, VERSION

HOST, BRAND = "Host", "Brand"
IDENTITY = ["name", "sense"]


def collapse(mentions: pl.DataFrame, kb: KB, decisions: pl.DataFrame) -> list[pl.DataFrame]:
    """The units, each mention's unit, and the statements that two units are one."""
    spelled = _spell(mentions, kb)
    relations = relations_of(mentions)
    named = spelled.filter(~pl.col("placeholder"))
    stated = other_names(spelled, relations.join(named, on="row", how="semi")).join(
        named.select("row", "document"), on="row"
    )
    clues = _clues(named, relations, stated)
    aliases = trusted_aliases(kb, named, clues.filter(pl.col("kind") != LONG_FORM))
    homonyms = find_homonyms(named, clues, aliases, kb)
    sense = mention_senses(spelled, clues, aliases, homonyms)
    name = decided_name([pl.col("spelling"), pl.col("words")], pl.col("key"), decisions)
    local = pl.format("in document {}", "document")
    spelled = spelled.with_columns(name=name, sense=pl.when("placeholder").then(local).otherwise(sense))
    aliases = attach(aliases, ["core", "entity"], homonyms.by_entity).with_columns(
        pl.col("sense").fill_null(""), name=name
    )
    units = _units(spelled, aliases, decisions)
    members = attach(spelled, IDENTITY, units.select(*IDENTITY, "unit"))
    units = _with_evidence(units, members, clues, kb)
    return [units, members.select("unit"), _statements(stated, members, units, homonyms)]


def _spell(mentions: pl.DataFrame, kb: KB) -> pl.DataFrame:
    table = mentions.select("type", spelling="mention", document=pl.col(DOCUMENT).rank("dense")).with_row_index("row")
    spellings = forms(table["spelling"])
    # Spellings with one key are one name, so they share a core: that of the commonest, or the KB's.
    counted = attach(spellings, "spelling", table.group_by("spelling").len())
    known = kb.aliases.join(spellings, on="key", how="semi").select("key", "core", len=pl.lit(2**30, pl.UInt32))
    cores = commonest(pl.concat([counted.select("key", "core", "len"), known.unique()]), "key", "core", "len")
    table = attach(table, "spelling", attach(spellings.drop("core"), "key", cores))
    referring = pl.col("type").str.starts_with("SoftwareCoreference").fill_null(False)
    attested = kb.aliases.filter(~pl.col("stated"), pl.col("mentions") > 0, pl.col("words") != pl.col("key"))[
        "spelling"
    ]
    return table.with_columns(placeholder=referring | (pl.col("vague") & ~pl.col("spelling").is_in(attested.implode())))


def _clues(named: pl.DataFrame, relations: pl.DataFrame, stated: pl.DataFrame) -> pl.DataFrame:
    """Rows of `row`, `core`, `document`, `kind` and `value`."""
    table = relations.join(named.select("row", "core", "document"), on="row").select(
        "row", "core", "document", "kind", "value"
    )
    kind, value = pl.col("kind"), pl.col("value")
    # A host lists its plug-ins as relations, so the plug-in's clue is found on another mention.
    parts = table.filter(kind.str.starts_with("PlugIn")).with_columns(value=key(value))
    plugins = named.select("document", plugin="row", plugin_core="core", value="key")
    hosts = parts.join(plugins, on=["document", "value"]).select(
        row="plugin", core="plugin_core", document="document", kind=pl.lit(HOST), value="core"
    )
    long_forms = stated.filter("fit", ~pl.col("long").str.contains(pl.col("short"), literal=True))
    return pl.concat(
        [
            table.filter(kind == DEVELOPER),
            table.filter(kind == URL).with_columns(value=address(value)),
            table.filter(kind == VERSION).with_columns(
                value=value.str.replace_all(r"[^\d.]|(?:\s*\.\s*0)+$", "").replace("", None)
            ),
            table.filter(kind == "Language").with_columns(kind=pl.lit(HOST), value=key(value)),
            hosts,
            named.drop_nulls("brand").select("row", "core", "document", kind=pl.lit(BRAND), value="brand"),
            long_forms.select("row", core="short", document="document", kind=pl.lit(LONG_FORM), value="long_words"),
        ]
    ).drop_nulls()


def _units(spelled: pl.DataFrame, aliases: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    shape = [*IDENTITY, "spelling", "words", "core", "ragged"]
    seen = spelled.group_by(*shape, "placeholder").agg(mentions=pl.len(), known=pl.lit(0, pl.UInt32))
    listed = aliases.select(
        *shape, placeholder=False, mentions=pl.lit(0, pl.UInt32), known=pl.col("documents").clip(1), kb="entity"
    )
    spellings = pl.concat([seen, listed], how="diagonal")
    uses, words = pl.col("mentions") + pl.col("known"), pl.col("words")
    usual_first = [uses.sum().over(*IDENTITY, words.str.to_lowercase()), uses.sum().over(*IDENTITY, "words"), uses]
    units = (
        spellings.sort(*usual_first, "ragged", "spelling", "core", descending=[True] * 3 + [False] * 3)
        .group_by(IDENTITY)
        .agg(
            pl.col("spelling", "words", "core", "placeholder").first(),
            pl.col("mentions", "known").sum(),
            pl.col("ragged").all(),
            pl.col("kb").min(),
        )
    )
    role = (
        pl.when(is_ignored(pl.col("name"), pl.col("core"), decisions))
        .then(pl.lit("ignored"))
        .when("placeholder")
        .then(pl.lit("placeholder"))
    )
    units = units.sort(IDENTITY).with_row_index("unit").with_columns(role=role.otherwise(pl.lit("name")))
    unsettled = (pl.col("role") == "name") & pl.col("kb").is_null()
    return units.with_columns(
        text=pl.when(unsettled).then(pl.col("words").str.to_lowercase()),
        kb=pl.when(pl.col("role") == "name").then("kb"),
    ).drop("placeholder")


def _with_evidence(units: pl.DataFrame, members: pl.DataFrame, clues: pl.DataFrame, kb: KB) -> pl.DataFrame:
    own = clues.filter(pl.col("kind") != LONG_FORM).join(members.select("row", "unit"), on="row")
    known = units.select("unit", entity="kb").join(entity_clues(kb), on="entity")
    evidence = pl.concat(part.select("unit", "kind", "value") for part in (own, known)).unique().sort("value")
    lists = {"developers": DEVELOPER, "urls": URL, "hosts": HOST, "brands": BRAND}
    units = attach(
        attach(units, "kb", kb.entities.select(kb="entity", kb_type="type")),
        "unit",
        commonest(members.select("unit", type=coarse_type(pl.col("type"))), "unit", "type"),
        members.select("unit", "document").unique().sort("document").group_by("unit").agg(documents="document"),
        *(evidence.filter(kind=kind).group_by("unit").agg(pl.col("value").alias(name)) for name, kind in lists.items()),
    )
    return units.with_columns(pl.col("documents", *lists).fill_null([]), type=pl.coalesce("type", "kb_type")).drop(
        "kb_type"
    )


def _statements(stated: pl.DataFrame, members: pl.DataFrame, units: pl.DataFrame, homonyms: Homonyms) -> pl.DataFrame:
    """Rows of a `long` and a `short` unit, how many `documents` equate them, and whether the letters `fit`."""
    one_of = units.filter(role="name").group_by("core", "sense").agg(pl.col("unit").min())
    in_document = members.filter(~pl.col("placeholder")).group_by("core", "document").agg(here=pl.col("sense").min())
    table = stated.rename({"long": "long_core", "short": "short_core"})
    for side in ("long", "short"):
        table = table.with_columns(core=f"{side}_core", kind=pl.lit(LONG_FORM), value="long_words")
        table = attach(table, ["core", "kind", "value"], homonyms.by_clue.rename({"sense": "told"}))
        table = attach(attach(table, ["core", "document"], in_document), "core", homonyms.by_default)
        table = table.with_columns(sense=pl.coalesce("told", "here", "sense", pl.lit("")))
        table = table.join(one_of.rename({"unit": side}), on=["core", "sense"]).drop("told", "here", "sense")
    counted = table.group_by("long", "short").agg(documents=pl.col("document").n_unique(), fit=pl.col("fit").any())
    return counted.sort("long", "short")
