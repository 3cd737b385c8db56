"""The scorer: a logistic model over named features."""

import json
from pathlib import Path

import polars as pl

from ..errors import refusal

SHIPPED = Path(__file__).with_name("scorer.json")

# Each feature, the sign that its coefficient must have (0: either), and what it says.
MEANINGS: dict[str, tuple[int, str]] = {
    "same_core": (1, "the same but for versions, citations and filler"),
    "same_words": (1, "the same but for function words, plurals and word order"),
    "number_added": (1, "a number is glued on"),
    "number_changed": (1, "only the glued number differs"),
    "sequel_number": (-1, "the number is 2, 3 or 4, which often belongs to a name"),
    "number_family": (1, "the name is seen with several numbers"),
    "number_on_word": (-1, "the number is glued to an ordinary word"),
    "number_on_lower_case": (-1, "both are in lower case, as packages are"),
    "number_beside_common_name": (1, "the other name is much commoner"),
    "glued_mark": (1, "a trademark or version mark is glued on"),
    "glued_edition": (0, "an edition is glued on"),
    "glued_generic_word": (0, "a generic word is glued on"),
    "contains": (1, "one name holds the other, word for word"),
    "hyphenated": (-1, "the added words are joined by a hyphen"),
    "after_its_host": (1, "it follows a phrase such as 'R package'"),
    "before_its_platform": (1, "a phrase such as 'for Windows' follows it"),
    "is_the_other_party": (-1, "the shorter name is the host or platform of the longer"),
    "added_its_maker": (1, "an added word names its developer"),
    "added_a_maker": (0, "a word before it names some developer"),
    "added_to_ragged_span": (0, "one more stray word in a span that caught running text"),
    "added_edition": (1, "an added word names an edition"),
    "added_host": (1, "an added word names its host"),
    "added_generic_word": (0, "an added word is generic"),
    "added_prose_before": (-1, "running text stands before it"),
    "added_prose_after": (-1, "running text follows it"),
    "added_commoner_name_before": (0, "a commoner name stands before it, as a host's does"),
    "added_commoner_name_after": (-1, "a commoner name follows it"),
    "added_rarer_name": (-1, "an added word is a rarer name of its own"),
    "added_foreign_word": (-1, "a word that is not its developer stands before an everyday name"),
    "added_word_before": (-1, "a capitalised word stands before it"),
    "added_word_after": (-1, "a capitalised word follows it"),
    "added_coinage_before": (-1, "a coined word stands before it"),
    "added_coinage_after": (-1, "a coined word follows it"),
    "ragged_span": (1, "the longer span has caught text around it"),
    "inner_is_word": (-1, "the shorter name is ordinary English"),
    "inner_is_lower_case_word": (-1, "the shorter name is ordinary English in lower case"),
    "inner_is_fragment": (-1, "the shorter name is the rarer"),
    "inner_names_nothing": (-1, "the shorter name is a generic word or a stray letter or two"),
    "fragment_is_word": (-1, "the shorter name is the rarer, and ordinary English"),
    "inner_is_short": (-1, "words are added to a name of one or two letters"),
    "letter_added_to_word": (-1, "a letter follows an everyday word, which makes a new name of it"),
    "several_added": (-1, "more than one added word is unexplained"),
    "inner_is_rare": (-1, "the shorter name is rare"),
    "typo": (1, "a letter or two apart"),
    "typo_length": (1, "length of the name with the typo"),
    "typo_in_lower_case": (-1, "both begin in lower case, as packages do"),
    "typo_twice": (-1, "more than one letter differs"),
    "typo_slip": (1, "a plural, a doubled letter or swapped letters"),
    "typo_first_letter": (-1, "the first letter differs"),
    "typo_in_capital": (-1, "the differing letter is a capital"),
    "typo_replaced": (-1, "a letter is replaced, not added or lost"),
    "typo_cosine": (1, "closeness of the embeddings, from 0.7"),
    "typo_in_sign": (-1, "the difference is a digit or a sign"),
    "typo_of_word": (-1, "one of them is an ordinary word"),
    "typo_is_word": (-1, "the rarer spelling is a known word"),
    "typo_beside_common_name": (1, "the other name is much commoner"),
    "typo_equally_rare": (-1, "neither spelling is the commoner"),
    "typo_both_common": (-1, "both names are common"),
    "initials": (1, "one name is the initials of the other"),
    "stated": (1, "a paper gives one as another name of the other"),
    "stated_letters_fit": (1, "and its letters fit"),
    "stated_again": (1, "more than one paper says so"),
    "same_developer": (1, "the same developer"),
    "other_developer": (-1, "different developers"),
    "same_url": (1, "the same URL"),
    "other_site": (-1, "URLs of different owners"),
    "plugin_of_the_other": (-1, "one is a plug-in of the other"),
    "plugin_beside_host": (-1, "a plug-in whose name holds that of a program"),
    "other_host": (-1, "plug-ins of different hosts"),
    "other_type": (-1, "tagged with different types"),
    "same_document": (1, "share of its papers that also give the other name"),
    "cosine": (1, "closeness of the embeddings, from 0.7"),
}
FEATURES = tuple(MEANINGS)
Scorer = dict[str, float]  # "intercept", and a coefficient for each feature


def read_scorer(path: Path | None) -> Scorer:
    path = path or SHIPPED
    try:
        scorer = {name: float(value) for name, value in json.loads(path.read_bytes())["coefficients"].items()}
    except OSError as error:
        raise refusal(path, f"cannot be read: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise refusal(path, "not a scorer written by `sameware fit`") from None
    if unknown := set(scorer) - {"intercept", *FEATURES}:
        raise refusal(path, f"unknown features {', '.join(sorted(unknown))}; fit it again with this sameware")
    return dict.fromkeys(["intercept", *FEATURES], 0.0) | scorer


def apply_scorer(pairs: pl.DataFrame, notes: pl.DataFrame, scorer: Scorer) -> pl.DataFrame:
    """The pairs with their `score`, and their `evidence`: each feature with what it adds to the log-odds."""
    weight = pl.col("value") * pl.col("feature").cast(pl.String).replace_strict(scorer, return_dtype=pl.Float64)
    # Whole thousandths, so that the sum does not depend on the order of adding.
    weighed = (
        notes.with_columns(weight=(weight * 1000).round().cast(pl.Int32))
        .group_by("pair")
        .agg(
            odds=pl.col("weight").sum(),
            evidence=pl.struct(pl.col("feature").cast(pl.String), "value", pl.col("weight") / 1000),
        )
    )
    table = pairs.with_row_index("pair").join(weighed, on="pair", how="left", maintain_order="left")
    odds = pl.col("odds").fill_null(0) / 1000 + scorer["intercept"]
    return table.with_columns(score=(1 / (1 + (-odds).exp())).round(6)).drop("pair", "odds")
