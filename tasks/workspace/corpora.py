"""The last good copy of each inbox file, and the one corpus that they make together."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from ..cache import is_sound, load, store
from ..errors import InputError, Problem, refusal
from ..files import file_digest, sync
from ..frames import stack
from ..ingest.corpus import EMPTY, corpus_names, identify, read_files
from ..ingest.sources import Source, suffix
from ..schema import DOCUMENT, DOI, FILE, LINE, PMCID
from .inbox import Entry, Scan, read_entries, signature, write_entries
from .layout import Workspace, WorkspaceSettings


def take_in(workspace: Workspace, found: Scan, settings: WorkspaceSettings) -> dict[str, Entry]:
    """Read what changed. A bad file keeps its earlier mentions, and is not read again until it changes."""
    entries = {name: entry for name, entry in read_entries(workspace).items() if name not in found.removed}
    folder, columns = workspace.state / "corpora", list(settings.column)
    lost = {copy for copy in {entry.copy for entry in entries.values()} if copy and not is_sound(folder / copy)}
    changed = {name: signature(workspace.inbox / name) for name, e in entries.items() if e.copy in lost} | found.changed
    digests = {name: _digest(workspace.inbox / name) for name in changed}

    def is_known(name: str) -> bool:
        entry = entries.get(name, Entry())
        return entry.copy not in {None, *lost} and (entry.sha256, entry.columns) == (digests[name], columns)

    unread = {name for name in changed if not is_known(name)}
    copy, filled, nameless, problems = _read(workspace, sorted(unread), settings.headers, folder)
    for name, seen in changed.items():
        if signature(workspace.inbox / name) != seen:
            continue  # It changed while it was read, so the next run takes it.
        entry = entries.setdefault(name, Entry())
        if entry.has_mentions and name in unread and name not in filled and not problems[name]:
            problems[name].append(Problem(name, None, "is now empty; remove it to drop its mentions"))
        entry.signature, entry.error = seen, str(InputError(problems[name])) if problems[name] else None
        if name in unread and not entry.error:
            entry.delivered = entry.delivered if entry.sha256 == digests[name] else seen[1]
            entry.has_mentions = name in filled
            entry.sha256, entry.copy, entry.rows_without_name = digests[name], copy, nameless.get(name, [])
        entry.columns = columns
    if gone := [
        name for name, entry in entries.items() if entry.copy in lost and not is_sound(folder / str(entry.copy))
    ]:
        raise refusal(gone[0], "its last good copy is damaged and the file cannot be read; mend or remove the file")
    write_entries(workspace, entries)
    for path in set(folder.glob("*")) - {folder / entry.copy for entry in entries.values() if entry.copy}:
        path.unlink()
    return entries


def _digest(path: Path) -> str | None:
    try:
        return file_digest(path)
    except OSError:  # The reader says why.
        return None


def _read(
    workspace: Workspace, names: list[str], headers: Mapping[str, str], folder: Path
) -> tuple[str | None, set[str], dict[str, list[int]], dict[str, list[Problem]]]:
    """The copy's name, the files that have mentions, and by file the lines without a name and the problems."""
    by_file: dict[str, list[Problem]] = defaultdict(list)
    if not names:
        return None, set(), {}, by_file
    notes = {name for name in names if suffix(Path(name)) == ".txt"}
    sources = [Source(workspace.inbox / name, name) for name in names if name not in notes]
    table, nameless, problems = read_files(sources, headers, whole_input=False)
    problems += [Problem(name, None, "taken for a note; if it is a table, name it .tsv or .csv") for name in notes]
    inbox = f"{workspace.inbox}/"
    for problem in problems:
        by_file[problem.file.removeprefix(inbox)].append(problem._replace(file=problem.file.removeprefix(inbox)))
    relative = pl.col(FILE).str.strip_prefix(inbox)
    table = table.with_columns(relative)
    copy = store(table, folder)
    sync(folder)
    return (
        copy.name,
        set(table[FILE].unique()),
        dict(nameless.group_by(relative).agg(pl.col(LINE).sort()).rows()),
        by_file,
    )


def combine(workspace: Workspace, entries: dict[str, Entry]) -> list[pl.DataFrame]:
    """The corpus, and the papers that came more than once: each is taken from the newest file that has it."""
    held: dict[str, list[str]] = defaultdict(list)
    for name, entry in entries.items():
        if entry.copy:
            held[entry.copy].append(name)
    parts = [load(workspace.state / "corpora" / copy).filter(pl.col(FILE).is_in(names)) for copy, names in held.items()]
    good = sorted((name for names in held.values() for name in names), key=lambda name: (entries[name].delivered, name))
    table = identify(stack([EMPTY, *parts]), corpus_names({name: name for name in good}), prefixed=True)
    age = pl.col(FILE).replace_strict(good, range(len(good)), return_dtype=pl.UInt32)
    papers = (
        table.filter(pl.col(PMCID).is_not_null() | pl.col(DOI).is_not_null()).group_by(DOCUMENT, FILE).len("mentions")
    )
    dropped = papers.with_columns(kept_from=pl.col(FILE).get(age.arg_max()).over(DOCUMENT)).filter(
        pl.col(FILE) != pl.col("kept_from")
    )
    overlap = dropped.select(paper=DOCUMENT, kept_from="kept_from", dropped_from=FILE, mentions="mentions")
    return [table.join(dropped, on=[DOCUMENT, FILE], how="anti").sort(FILE, LINE), overlap.sort(pl.all())]
