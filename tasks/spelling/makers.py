"""What a developer's name or a URL says about who made a program."""

import functools
import re

import polars as pl

from .letters import PARTS, initials
from .words import ORGANISATION

FORGES = r"github|gitlab|bitbucket|codeberg"
# Anybody's program may be listed here, so the site says nothing about its maker.
PACKAGE_INDEX = re.compile(
    r"cran\b|r-forge|bioconductor\.org/.*packages|pypi\.|npmjs\.|cpan\.|anaconda\.org|crates\.io|rdrr\.io"
)
ARCHIVE = re.compile(
    r"doi\.org|zenodo|figshare|sourceforge|sf\.net|google\.|wikipedia|wikidata|bio\.tools|readthedocs|archive\.org"
)
DOMAIN_NOISE = frozenset(["www", "com", "org", "net", "edu", "gov", "info", "uni", "web", "software"])


def address(url: pl.Expr) -> pl.Expr:
    """A URL without what varies between citations of one page. Null if it is no URL."""
    bare = url.str.to_lowercase().str.replace_all(r"\s", "").str.replace(r"^[(<\[]*(?:[a-z]+:/+)?(?:www\d?\.)?", "")
    return bare.str.replace(r"(?:/index\.\w+)?[/.,;)>\]]*(?:#.*)?$", "").str.extract(
        r"^([\w-]+(?:\.[\w-]+)+(?:[:/?].*)?)$"
    )


@functools.lru_cache(maxsize=2**16)
def developer_words(developer: str) -> frozenset[str]:
    return frozenset(word for word in PARTS.findall(developer.lower()) if word not in ORGANISATION and len(word) > 1)


def developer_marks(developer: str, core: str) -> frozenset[str]:
    """Short marks, of which two spellings of one developer share at least one. Empty if it tells nothing."""
    words = developer_words(developer)
    joined = "".join(word for word in PARTS.findall(developer.lower()) if word in words)
    if len(joined) <= 2 or any(_is_named_after(word, core) for word in (*words, joined)):
        return frozenset()
    return frozenset({word[:5] for word in (*words, joined)} | {mark for mark in initials(developer) if len(mark) > 2})


def site_marks(url: str, core: str) -> frozenset[str]:
    """The same for an `address`: its owner on a forge, else the labels of its host."""
    if owner := re.match(rf"(?:{FORGES})\.\w+/([^/]+)|([^./]+)\.(?:{FORGES})\.io", url):
        labels = [(owner[1] or owner[2]).replace("-", "")]
    elif PACKAGE_INDEX.search(url) or ARCHIVE.search(url):
        return frozenset()
    else:
        labels = re.split(r"[:/?]", url)[0].replace("-", "").split(".")[:-1]
        labels = [label for label in labels if len(label) > 2 and label not in DOMAIN_NOISE]
    if not labels or _is_named_after(labels[-1], core):
        return frozenset()
    return frozenset(label[:5] for label in labels if label != core)


def is_on_forge(url: str) -> bool:
    return bool(re.match(rf"(?:{FORGES})\.\w+/", url))


def _is_named_after(word: str, core: str) -> bool:
    return word == core or (word.startswith(core) and word[len(core) :] in ORGANISATION)
