"""sameware resolve, retry"""

from pathlib import Path
from typing import TYPE_CHECKING

from .. import flows
from .app import SettingsOptions, app, keywords
from .show import count, say, say_skipped, say_table, some

if TYPE_CHECKING:
    from ..flows import Result


@app.command(sort_key=1)
def resolve(
    *corpus: str, out: Path, kb: Path | None = None, decisions: Path | None = None, settings: SettingsOptions = None
) -> None:
    """Group the mentions of a corpus into entities.

    Args:
        corpus: Files, folders or globs.
        out: The result folder.
        kb: A knowledge base, made by `sameware kb`.
        decisions: A table of rulings, with the columns a, b, decision and note.
    """
    summarise(flows.resolve(corpus, out, kb=kb, decisions=decisions, **keywords(settings)), out)


@app.command(sort_key=13)
def retry(
    folder: Path,
    /,
    *,
    block: str | None = None,
    block_seconds: float | None = None,
    block_memory_gib: float | None = None,
) -> None:
    """Recompute the failed blocks of the last run, and what follows them.

    Args:
        folder: The result folder or the workspace of the failed run.
        block: Only this block.
        block_seconds: A new time limit.
        block_memory_gib: A new memory limit.
    """
    limits = {"block_seconds": block_seconds, "block_memory_gib": block_memory_gib}
    result = flows.retry(folder, block, **{name: value for name, value in limits.items() if value is not None})
    summarise(result, result.folder)


def summarise(result: "Result", shown_as: Path) -> None:
    totals = result.run["counts"]
    known = f" ({totals['entities_in_kb']:,} in the KB)" if result.run["kb"] else ""
    entities = count(totals["entities"], "entity", "entities")
    say(f"{count(totals['mentions'], 'mention')} in {count(totals['documents'], 'document')}: {entities}{known}")
    top = result.table("entities", "name", "documents", "mentions", "aliases").head(5).rows()
    if top:
        rows = [(name, documents, mentions, some(aliases, 3)) for name, documents, mentions, aliases in top]
        say_table(["entity", "documents", "mentions", "spellings"], rows)
    say_skipped(result.run["skipped_rows"], "name")
    say(f"Wrote {shown_as}")
