"""What a unit measures, so that K and °C do not conflict."""

import functools
import re
from typing import Any

import polars as pl

NONE = ("-", "–", "1", "none", "dimensionless", "unitless", "frac", "fraction", "%")
# Alone, these mean one thing to pint and often another to an author.
AMBIGUOUS = ("C", "F", "a", "d", "M", "u", "t")


def dimensions(units: pl.Series) -> pl.Series:
    """Null where a unit is missing or not understood: then it is no evidence."""
    distinct = units.drop_nulls().unique().to_list()
    return units.replace_strict(distinct, list(map(_dimension, distinct)), default=None, return_dtype=pl.String)


def _dimension(unit: str) -> str | None:
    text = re.sub(r"\\(?:mathrm|text|rm)|[${}\[\]]", "", unit.replace("\\cdot", " ").replace("^\\circ", "°")).strip()
    if text.lower() in NONE:
        return "dimensionless"
    text = re.sub(
        r"(?i)(?:deg(?:rees?)?\.?|[°º])\s*([CF])(?:elsius|ahrenheit)?\b|℃|celsius", "K", text.replace("−", "-")
    )
    text = re.sub(r"(?<=[^\W\d])\^?\(?(-?\d)\)?(?![\d^])", r"^\1", text.replace("**", "^"))
    # pint evaluates arithmetic, so it gets nothing but small powers.
    if text in AMBIGUOUS or re.search(r"\^[^a-zA-Z]*\^|\d{3}", text):
        return None
    try:
        return str(sorted(_registry().parse_units(text).dimensionality.items()) or "dimensionless")
    except Exception:  # pint's parser raises many kinds.
        return None


@functools.cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
