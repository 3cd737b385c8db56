"""The name to show for a group of spellings."""

import polars as pl

from ..frames import attach


def display_names(spellings: pl.DataFrame, by: str) -> pl.DataFrame:
    """The commonest name, in its commonest clean spelling. `spellings` has forms and a count of `mentions`."""
    trimmed = (
        pl.col("spelling").str.replace_all("[®™©℠]", "").str.strip_chars(" \t\n\"'‘’“”`,;:*").str.strip_chars_end(".")
    )
    whole = (pl.col("key") == pl.col("core")) & (
        trimmed.str.count_matches(r"[(\[]") == trimmed.str.count_matches(r"[)\]]")
    )
    # "Statistical Analysis Software" keeps its last word; "Prism software" and "Prism 8" do not.
    titled = trimmed.str.contains(r"^\p{Lu}\p{L}*(?: \p{L}+)+ (?:Software|Program|Package|Language|Code)$")
    name = pl.when((whole | titled) & ~trimmed.str.contains(r"^[(\[]|^$")).then(trimmed).otherwise("words")
    table = spellings.group_by(by, "spelling", "key", "core", "words").agg(pl.col("mentions").sum())
    table = (
        table.with_columns(name=name.str.replace_all(r"\s+", " "))
        .group_by(by, "core", "name")
        .agg(pl.col("mentions").sum())
    )
    # A version glued to a name yields to the bare name, if that is in use too.
    table = table.with_columns(stem=pl.col("core").str.replace(r"\d+$", ""))
    table = attach(
        table.with_columns(of_core=pl.col("mentions").sum().over(by, "core")),
        [by, "stem"],
        table.group_by(by, "stem").agg(of_stem=pl.col("mentions").sum(), numbered=pl.col("core").n_unique()),
    )
    bare = (pl.col("core") == pl.col("stem")) & (pl.col("numbered") > 2) & (pl.col("of_core") * 50 >= pl.col("of_stem"))
    best_first = ["of_stem", bare, "of_core", -pl.col("core").str.len_chars().cast(pl.Int32), "mentions"]
    mixed_case = pl.col("name").str.contains(r"\p{Lu}") & pl.col("name").str.contains(r"\p{Ll}")
    ordered = table.sort(*best_first, mixed_case, "name", descending=[True] * 6 + [False])
    return ordered.group_by(by).agg(pl.col("name").first())
