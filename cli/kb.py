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


def _summarise(out: Path) -> None:
    from ..tasks.kb.store import describe

    manifest = describe(out)
    say(f"Wrote {out}: {count(manifest['entities'], 'entity', 'entities')}, from {'; '.join(manifest['sources'][:3])}")
