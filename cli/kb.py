"""sameware kb ..."""

from pathlib import Path

from cyclopts import App

from .. import flows
from .app import CommonOptions, app, keywords
from .show import count, say

kb = App(name="kb", help="Make a knowledge base.", sort_key=2)
app.command(kb)


@kb.command
def build(*mentions: str, out: Path, labels: Path | None = None, settings: CommonOptions = None) -> None:
    """Make a KB from labelled mentions.

    Args:
        mentions: Files, folders or globs.
        out: The KB folder.
        labels: A JSON list of lists of mention ids. Default: the table's label column.
    """
    flows.build_kb(mentions, out, labels=labels, **keywords(settings))
    _summarise(out)


imports = App(name="import", help="Make a KB from SoMeSci, from a registry or from a result.")
kb.command(imports)


@imports.command
def somesci(file: Path | None = None, /, *, out: Path, settings: CommonOptions = None) -> None:
    """A ready KB of programs that papers often name, with their Wikidata or home-page links.

    Args:
        file: SoMeSci's Linking/artifacts.json. Default: download it.
        out: The KB folder.
    """
    flows.import_somesci(out, file, **keywords(settings))
    _summarise(out)


@imports.command
def table(*registry: str, out: Path, settings: CommonOptions = None) -> None:
    """A KB from a registry: a table of name and, if it has them, aliases, identifier, url and developer.

    Args:
        registry: Files, folders or globs.
        out: The KB folder.
    """
    flows.import_table(registry, out, **keywords(settings))
    _summarise(out)


@imports.command
def result(folder: Path, /, *, out: Path, settings: CommonOptions = None) -> None:
    """A KB from a reviewed result.

    Args:
        folder: A result folder or a workspace.
        out: The KB folder.
    """
    flows.import_result(folder, out, **keywords(settings))
    _summarise(out)


@kb.command
def combine(*kbs: Path, out: Path) -> None:
    """Make one KB of several.

    Args:
        kbs: KB folders. The first gives names and identifiers where entries become one.
        out: The KB folder.
    """
    flows.combine_kbs(kbs, out)
    _summarise(out)


def _summarise(out: Path) -> None:
    from ..tasks.kb.store import describe

    manifest = describe(out)
    say(f"Wrote {out}: {count(manifest['entities'], 'entity', 'entities')}, from {'; '.join(manifest['sources'][:3])}")
