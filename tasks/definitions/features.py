"""What can be said of a pair of definitions: first by itself, then among its rivals."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq
from scipy.sparse import coo_array, csr_array

from ..embed.store import vectors_of
from ..frames import attach, flatten
from ..spelling.words import FUNCTION
from ..vectors import cosines
from .read import wording
from .units import dimensions

# Words joined by | stand for each other, and exclude the rest of their line.
OPPOSITES = """
    inlet|inflow|input|feed|entering|incoming outlet|outflow|output|exit|leaving|outgoing|effluent
    x|zonal|eastward y|meridional|northward z|vertical
    minimum|min|lowest maximum|max|highest
    upper|top lower|bottom|base
    upward|up|updraft|upwelling downward|down|downdraft|downwelling
    initial final
    forward backward|reverse
    hot|heating cold|cooling
    inner|internal|inside outer|external|outside
    left right
    positive negative
    liquid gas|vapor|vapour solid|ice
    deep shallow
    longwave|lw shortwave|sw
    first second third
"""
SYNONYMS = {word: words.split("|")[0] for words in OPPOSITES.split() for word in words.split("|")}
CHUNK = 50_000


def prepare(definitions: pl.DataFrame) -> pl.DataFrame:
    """Add what the features are made from. `text` is what gets embedded."""
    symbol = pl.col("symbol").str.replace_all(r"\\(?:mathrm|text|rm|mathit)\b|[\s${}\\_,]", "").replace("", None)
    table = definitions.with_columns(wording(), mark=symbol, dimension=dimensions(definitions["unit"]))
    return table.with_columns(text=pl.col("definition").str.to_lowercase()).with_columns(
        paper_id=pl.col("paper").rank("dense") - 1,
        text_id=pl.col("text").rank("dense") - 1,
        wording_id=pl.col("wording").str.replace_all(" ", "").rank("dense") - 1,
        symbol_id=pl.col("mark").str.to_lowercase().rank("dense") - 1,
    )


def own_features(pairs: pl.DataFrame, table: pl.DataFrame, embedded: pl.DataFrame) -> pl.DataFrame:
    a, b = pairs["a"].to_numpy(), pairs["b"].to_numpy()

    def same(column: str) -> pl.Series:
        return (table[column].gather(a) == table[column].gather(b)).fill_null(False)

    # A capital A within the text is a label, as in "component A", and not the article.
    words = (
        pl.col("definition").str.replace_all(r"(\w )A\b", "${1}α").str.to_lowercase().str.extract_all(r"\p{L}+|\p{N}+")
    )
    terms = flatten(table.select(term=words).with_row_index("row"), "term")
    content = terms.filter(~pl.col("term").is_in(FUNCTION - {"not", "without"}))
    stems = _weighted(
        content.with_columns(pl.col("term").replace(SYNONYMS).str.replace(r"(...)s$", "$1").str.head(5)), table
    )
    totals = np.maximum(stems.sum(axis=1), 1e-9)
    shared = row_products(stems.power(0.5), a, b)
    less, more = np.minimum(totals[a], totals[b]), np.maximum(totals[a], totals[b])
    letters = table.select(text=pl.col("wording").str.replace_all(" ", "")).with_row_index("row")
    grams = letters.with_columns(
        at=pl.int_ranges((pl.col("text").str.len_chars().cast(pl.Int64) - 2).clip(1, 200))
    ).explode("at")
    marks = [table["mark"].str.to_lowercase().fill_null("").to_numpy()[side] for side in (a, b)]
    lengths = table["mark"].str.len_chars().fill_null(0).to_numpy()
    has_symbols = np.minimum(lengths[a], lengths[b]) > 0
    cosine = cosines(vectors_of(table["text"], embedded), a, b)
    found = {
        "same_wording": same("wording_id"),
        "cosine": cosine,
        "close_cosine": np.maximum(cosine - 0.8, 0),
        "shared_letters": row_products(
            _unit(_weighted(grams.select("row", term=pl.col("text").str.slice(pl.col("at"), 3)), table)), a, b
        ),
        "shorter_covered": shared / less,
        "longer_covered": shared / more,
        "words_replaced": np.log1p(np.maximum(less - shared, 0) * 4),
        "opposite_words": _opposed(terms, len(table), a, b),
        "same_symbol": same("mark"),
        "same_long_symbol": same("symbol_id").to_numpy() & (lengths[a] > 1),
        "like_symbol": process.cpdist(*marks, scorer=Indel.normalized_similarity) * has_symbols,
        "symbol_within": process.cpdist(*marks, scorer=LCSseq.similarity)
        / np.maximum(np.minimum(lengths[a], lengths[b]), 1),
        "has_symbols": has_symbols,
        "same_dimension": same("dimension"),
    }
    return pl.DataFrame(found).cast(pl.Float32)


def rival_features(pairs: pl.DataFrame, table: pl.DataFrame, odds: pl.Series) -> pl.DataFrame:
    """A paper seldom defines a variable twice, and other papers may vouch for a pair. `odds` is the first stage's."""
    scored = pairs.with_columns(odds=odds, pair=pl.int_range(pl.len()))
    both = pl.concat([scored, scored.select(a="b", b="a", odds="odds", pair="pair")])
    both = both.with_columns(
        paper=table["paper_id"].gather(both["b"]),
        ours=table["wording_id"].gather(both["a"]),
        theirs=table["wording_id"].gather(both["b"]),
    )
    ranked = both.group_by("a", "paper").agg(
        best=pl.col("odds").max(), second=pl.col("odds").top_k(2).min(), count=pl.len()
    )
    second = pl.when(pl.col("count") > 1).then("second").otherwise(-8.0)
    rival = pl.when(pl.col("odds") < pl.col("best")).then("best").otherwise(second).clip(-8)
    both = attach(both, ["a", "paper"], ranked).with_columns(
        rival=rival, behind=(pl.col("best") - pl.col("odds")).clip(upper_bound=6)
    )
    sides = (
        both.group_by("pair")
        .agg(
            most_behind=pl.col("behind").max(),
            least_behind=pl.col("behind").min(),
            best_of_both=pl.col("behind").max() == 0,
            best_of_one=pl.col("behind").min() == 0,
            strongest_rival=1 / (1 + (-pl.col("rival").max()).exp()),
            weakest_rival=1 / (1 + (-pl.col("rival").min()).exp()),
        )
        .sort("pair")
    )
    # The same two wordings may be matched elsewhere by their symbols, or be told apart by a paper that has both.
    wordings = both.head(len(pairs)).select(
        "odds", low=pl.min_horizontal("ours", "theirs"), high=pl.max_horizontal("ours", "theirs")
    )
    elsewhere = wordings.select(pl.col("odds").max().over("low", "high") - pl.col("odds")).to_series()
    in_papers = _matrix(table["wording_id"], table["paper_id"], np.ones(len(table)))
    low, high = wordings["low"].to_numpy(), wordings["high"].to_numpy()
    strong = both.filter(pl.col("odds") > -3).with_columns(weight=1 / (1 + (pl.col("behind") - pl.col("odds")).exp()))
    rows = pl.int_range(len(table), eager=True, dtype=pl.UInt32)
    friends = _matrix(
        pl.concat([strong["a"], rows]),
        pl.concat([strong["b"], rows]),
        np.r_[strong["weight"].to_numpy(), np.ones(len(table))],
    )
    return (
        sides.drop("pair")
        .with_columns(
            first_stage=odds,
            matched_elsewhere=elsewhere.clip(upper_bound=5) * (low != high),
            told_apart=(row_products(in_papers, low, high) > 0) & (low != high),
            shared_matches=row_products(_unit(friends), pairs["a"].to_numpy(), pairs["b"].to_numpy()),
        )
        .cast(pl.Float32)
    )


def row_products(matrix: csr_array, a: NDArray[np.integer], b: NDArray[np.integer]) -> NDArray[np.float64]:
    """The dot product of rows a[i] and b[i]."""
    parts = [(matrix[a[at : at + CHUNK]] * matrix[b[at : at + CHUNK]]).sum(axis=1) for at in range(0, len(a), CHUNK)]
    return np.concatenate([np.zeros(0), *parts])


def _matrix(rows: pl.Series, columns: pl.Series, values: NDArray[np.floating], height: int | None = None) -> csr_array:
    cells = (rows.to_numpy().astype(np.int32), columns.to_numpy().astype(np.int32))
    shape = (height or cells[0].max(initial=0) + 1, cells[1].max(initial=0) + 1)
    return csr_array(coo_array((values.astype(np.float32), cells), shape=shape))


def _weighted(terms: pl.DataFrame, table: pl.DataFrame) -> csr_array:
    """Each term weighs by its rarity among the wordings, from near 0 to 1, whatever the size of the input."""
    terms = terms.unique().sort("row", "term").with_columns(column=pl.col("term").rank("dense") - 1)
    terms = terms.with_columns(wording=table["wording_id"].gather(terms["row"]))
    count = table["wording_id"].n_unique() + 20
    rarity = terms.select(
        ((count / pl.col("wording").n_unique().over("column")).log() / np.log(min(count, 400))).clip(upper_bound=1)
    )
    return _matrix(terms["row"], terms["column"], rarity.to_series().to_numpy(), len(table))


def _unit(matrix: csr_array) -> csr_array:
    return csr_array(matrix / np.maximum(np.sqrt((matrix * matrix).sum(axis=1)), 1e-9)[:, None])


def _opposed(terms: pl.DataFrame, count: int, a: NDArray[np.integer], b: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Each has a word of some line of OPPOSITES, or a number or a lone letter, that the other lacks."""
    lines = [line.split() for line in OPPOSITES.strip().splitlines()]
    lines += [list("0123456789"), list("αbcdefghij")]
    opposed = np.zeros(len(a), bool)
    for line in lines:
        bits = {word: 1 << at for at, words in enumerate(line) for word in words.split("|")}
        found = terms.filter(pl.col("term").is_in(list(bits)))
        masks = np.zeros(count, np.int16)
        np.bitwise_or.at(
            masks, found["row"].to_numpy(), found["term"].replace_strict(bits, return_dtype=pl.Int16).to_numpy()
        )
        opposed |= ((masks[a] & ~masks[b]) > 0) & ((masks[b] & ~masks[a]) > 0)
    return opposed
