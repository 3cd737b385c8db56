"""Print the accuracy table: both methods on every labelled set, out of sample, scored by the kit's judge."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from kit import JUDGE, print_table, read_jsonl
from labelled import CRAN, FOLDS, PAIRS, SCRATCH, SOMD, examples, fold, pair_rows, somd, somd_kb

from sameware.flows import resolve
from sameware.tasks.score.fit import fit_scorer, write_scorer

# From a corpus, a KB, the name of the set and the fold, to clusters.
Resolver = Callable[[Path, Path, str, int], list[list[str]]]
COLUMNS = ["gold", "gold, no singletons", "predicted", "predicted, no singletons", "boundary noise"]
COLUMNS += ["pairs F1", "different merged", "by head", "CRAN sharing"]


def unseen_scorer(scored: str, k: int) -> Path:
    path = SCRATCH / f"scorer-{scored}-{k}.json"
    if not path.exists():
        write_scorer(path, fit_scorer(examples(scored, k)), f"all but fold {k} of {scored}")
    return path


def measure(resolver: Resolver) -> list[object]:
    figures: list[object] = []
    for name, (_, clean) in SOMD.items():
        folds = [(*somd(name, k, inside=True), somd_kb(clean, k), k) for k in FOLDS]
        scores = [JUDGE["score"]("conll", labels, resolver(corpus, kb, name, k)) for corpus, labels, kb, k in folds]
        kinds = ["conll"] if name == "noise" else ["conll", "conll_without_gold_singletons"]
        figures += [fmean(score[kind] for score in scores) for kind in kinds]
    # The name lists are resolved whole, once for each fold's scorer, and judged on that fold's names.
    rows, cluster_of, shared, packages = [], {}, 0, read_jsonl(CRAN)
    for k in FOLDS:
        found = JUDGE["index"](resolver(PAIRS / "mentions.jsonl", somd_kb("gold", None), "pairs", k))
        cluster_of |= {f"{k} {id}": number for id, number in found.items()}
        rows += [row | {side: f"{k} {row[side]}" for side in "ab"} for row in pair_rows() if row["fold"] == k]
        found = JUDGE["index"](resolver(CRAN, somd_kb("gold", None), "cran", k))
        sizes = Counter(found.values())
        shared += sum(sizes[found[row["mention_id"]]] > 1 for row in packages if fold(row["mention"]) == k)
    pairs = JUDGE["pairs"](rows, cluster_of)
    shares = [pairs["different_merged"], pairs["different_merged_by_head"]]
    return [*figures, pairs["f1"], *(f"{share:.1%}" for share in shares), f"{shared / len(packages):.2%}"]


def evidence(corpus: Path, kb: Path, scored: str, k: int) -> list[list[str]]:
    return resolve(corpus, kb=kb, scorer=unseen_scorer(scored, k)).clusters


def paper(setting: str) -> Resolver:
    return lambda corpus, kb, *_: resolve(corpus, kb=kb, method="paper", paper_setting=setting).clusters


if __name__ == "__main__":
    methods = {"paper, small": paper("small"), "paper, large": paper("large"), "evidence": evidence}
    print_table(["method", *COLUMNS], ([name, *measure(resolver)] for name, resolver in methods.items()))
