"""The forms of a spelling.

Its key ignores case, accents, marks and punctuation: spellings with one key are one name.
Its words are what remains without versions, citations, asides, and filler at the edges. Its core is their key.
"""

import polars as pl

from .words import FILLER, FUNCTION, VAGUE

SIGNS = r"\p{L}\p{N}\p{M}+#"
URL = r"(?i)(?:https?://|ftp://|www\.)\S*"
DOTTED = r"(?i:v|ver)?\.?\d+(?:\.[\dx]\w*)+(?:-\w+)?"
BRAND = r"(?:^|[ (])(\p{Lu}\p{L}{2,}) ?(?:[®™©] ?|['’]s )\p{Lu}\p{L}"
VERSION = rf"{DOTTED}|(?i:v|ver)\.?-?\d+\w?|\d+|R?(?:19|20)\d\d[ab]|v"


def _either(words: frozenset[str] | set[str]) -> str:
    return "|".join(sorted(words))


OPENING = _either(FUNCTION | {word.title() for word in FUNCTION if len(word) > 1})
LEADING = (
    rf"^(?:(?:{OPENING}|(?:[Ss]tatistical |[Cc]omputer )?(?:{_either(FILLER)})|Software|Package|{DOTTED})(?: |$))+"
)
TRAILING = rf"(?:(?:^| )(?:{_either(FUNCTION)}|(?:statistical |computer )?(?i:{_either(FILLER)})\d*|{VERSION}))+$"


def tidy(text: pl.Expr) -> pl.Expr:
    unmarked = text.str.replace_all("[®™©℠]", " ").str.normalize("NFKD")
    return (
        unmarked.str.replace_all(r"[\u0300-\u036f\p{Cf}]", "").str.normalize("NFC").str.replace_all(r"[\p{Pd}−]", "-")
    )


def squeeze(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all(f"[^{SIGNS}]", "")


def key(text: pl.Expr) -> pl.Expr:
    """A spelling with no letter or digit is its own key."""
    return pl.coalesce(squeeze(tidy(text)).replace("", None), text.str.strip_chars())


def forms(spellings: pl.Series) -> pl.DataFrame:
    """For each distinct spelling: `key`, `words`, `core`, and what was trimmed.

    `aside` is its bracketed words and `brand` a first word marked as an owner's. It is `ragged` if the span caught
    running text, and `vague` if it names nothing.
    """
    table = spellings.unique().to_frame("spelling").with_columns(key=key(pl.col("spelling")))
    # Most spellings are one plain word, and need none of the patterns.
    is_word = pl.col("spelling").str.contains(r"^[A-Za-z][A-Za-z0-9]*$") & ~pl.col("key").is_in(VAGUE)
    plain = table.filter(is_word).with_columns(
        words="spelling", aside=pl.lit(None, pl.String), brand=pl.lit(None, pl.String), ragged=False, vague=False
    )
    table = pl.concat([plain, _phrases(table.filter(~is_word)).select(plain.columns)])
    return table.with_columns(core=pl.coalesce(squeeze(pl.col("words")).replace("", None), "key"))


def _phrases(table: pl.DataFrame) -> pl.DataFrame:
    text = (
        tidy(pl.col("spelling"))
        .str.replace_all(URL, " ")
        .str.replace_all(r"\[[\d\s,;-]+(?:\]|$)|\S+ et al\b.*", " ")
        .str.replace_all(r" ?['’] ?s\b", "")
        .str.replace(r"^[^(\[]*[)\]][\s,.;:]+(\p{L}.*)", "$1")
        .str.replace(r"^[^\p{L}\p{N}]*[(\[]", "")
    )
    table = table.with_columns(text=text).with_columns(
        before=_tokens(pl.col("text").str.extract(r"^([^(\[]*)")),
        inside=_tokens(pl.col("text").str.extract(r"[(\[]([^)\]]*)")),
    )
    table = table.with_columns(main=_trim(pl.col("before")), aside=_trim(pl.col("inside")))
    # "IT" or "TOOLS" in capitals is a name.
    lower = pl.col("spelling").str.to_lowercase().str.extract_all(r"[\p{L}\p{N}]+")
    vague = lower.list.eval(pl.element().is_in(VAGUE)).list.all() & (lower.list.len() > 0)
    return table.with_columns(
        words=pl.coalesce("main", "aside", pl.col("before").replace("", None), pl.col("spelling").str.strip_chars()),
        aside=pl.when(pl.col("main").is_not_null()).then("aside"),
        brand=pl.col("spelling").str.extract(BRAND).str.to_lowercase(),
        ragged=pl.col("before").str.contains(rf"^(?:{OPENING}) | (?:{_either(FUNCTION)})$")
        | pl.col("spelling").str.contains(r"[,.;:]\s*$|^\s|\s$")
        | (pl.col("before") != _tokens(tidy(pl.col("spelling")))) & ~pl.col("spelling").str.contains(r"['’] ?s\b"),
        vague=vague & ~_looks_named(pl.col("spelling").str.strip_chars()),
    )


def _looks_named(spelling: pl.Expr) -> pl.Expr:
    """Capitals past the first letter, as in "IT" or "Statistical Analysis System", or a single capital."""
    return spelling.str.contains(r"^\p{Lu}$|.\p{Lu}") & ~spelling.str.contains(r"^(?:The|This|Our) \p{Lu}\p{Ll}+$")


def _tokens(text: pl.Expr) -> pl.Expr:
    """Words with one space between them. Dots, hyphens and underscores inside a word stay."""
    return (
        text.str.replace_all(r"(\w) - (\w)", "$1-$2")
        .str.replace_all(r"(\d) \. (\d)", "$1.$2")
        .str.replace_all(r"(\w) ?\* ?(\w)", "$1-$2")
        .str.replace_all(r" ([+#])", "$1")
        .str.replace_all(f"[^{SIGNS}._-]+", " ")
        .str.replace_all(r"(?:^|[ ._-]* )[ ._-]*|[ ._-]+$", " ")
        .str.replace_all(rf"-((?i:based|{_either(FILLER)})\b|{DOTTED}$)", " $1")
        .str.replace(rf"(\p{{L}}{{2}}?)({DOTTED})(?: |$)", "$1 $2 ")
        .str.strip_chars()
    )


def _trim(words: pl.Expr) -> pl.Expr:
    unversioned = words.str.replace(rf"(.) (?:(?i:version|ver)\b|{DOTTED}(?: |$)).*", "$1")
    return unversioned.str.replace(LEADING, "").str.replace(TRAILING, "").replace("", None)
