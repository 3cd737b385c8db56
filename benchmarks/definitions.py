"""Print the accuracy of the definition flow: each family judged by coefficients fitted on the others.

With --fit, also fit the shipped judge on all of them.
"""

import sys
import tempfile
from pathlib import Path

import polars as pl
from kit import DATA, ROOT, print_table

from sameware.flows import evaluate_definitions, filter_definitions
from sameware.tasks.definitions import features, judge, pool
from sameware.tasks.definitions.read import read_definitions
from sameware.tasks.embed.model import locate
from sameware.tasks.embed.store import loading
from sameware.tasks.files import write_json
from sameware.tasks.ingest.sources import find_sources
from sameware.tasks.logistic import fit_logistic
from sameware.tasks.settings import DEFAULT_MODEL
from sameware.tasks.workers import Call, borrow

FAMILIES = sorted((DATA / "definitions").glob("*.jsonl"))
SAMPLE = ROOT / "data/sample/definitions.csv"
PENALTY = 0.3
Example = tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]  # the pool, the definitions, the pool's own features


def examples(path: Path) -> list[Example]:
    """With its symbols and without, since a table need not have them."""
    table, model = read_definitions(find_sources([path]), {}, labels=True).table, locate(DEFAULT_MODEL)
    found = []
    for variant in map(features.prepare, [table, table.with_columns(symbol=pl.lit(None, pl.String))]):
        with borrow(1, loading(model)) as worker:
            texts = variant["text"].unique().sort().to_list()
            embedded = worker.run(Call(".embed.encoder", "embed_texts", (model.folder, model.revision, texts)))
        near = pool.find_pool(variant, embedded)
        found.append((near, variant, features.own_features(near, variant, embedded)))
    return found


def fit(sets: list[Example]) -> judge.Judge:
    same = pl.concat(
        table["concept"].gather(near["a"]) == table["concept"].gather(near["b"]) for near, table, _ in sets
    )
    own = fit_logistic(pl.concat(own for *_, own in sets), same, judge.OWN, PENALTY)
    rivals = pl.concat(judge.with_rivals(*example, own) for example in sets)
    return {"own": own, "rivals": fit_logistic(rivals, same, judge.RIVALS, PENALTY)}


def row(name: str, path: Path, out: Path, **settings: object) -> list[object]:
    found = evaluate_definitions(filter_definitions(path, out, **settings), path).pooled
    shares = (f"{share:.1%}" for share in (found.pairs_dropped, found.reworded_kept))
    return [name, path.stem, *shares, found.equivalent_class.f1, found.equivalent_class_where_texts_differ.f1]


if __name__ == "__main__":
    sets = {path: examples(path) for path in [*FAMILIES, SAMPLE]}
    if "--fit" in sys.argv:
        credit = "NCAR/ccpp-physics metadata (Apache-2.0); data/sample/definitions.csv (synthetic, model-labelled)"
        write_json(judge.SHIPPED, {"fitted_on": credit, **fit([one for some in sets.values() for one in some])})
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        out, unseen = Path(scratch, "out"), Path(scratch, "judge.json")
        for path in sets:
            write_json(unseen, fit([one for other, some in sets.items() if other != path for one in some]))
            rows.append(row("evidence", path, out, judge=unseen))
        for noise in ("unknown", "non-equivalent") if "--evidence-only" not in sys.argv else ():
            rows += [row(f"paper, noise {noise}", path, out, method="paper", noise=noise) for path in FAMILIES]
    print_table(["method", "family", "pairs dropped", "reworded kept", "F1", "F1, texts differ"], rows)
