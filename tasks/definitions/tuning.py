"""Choose the published filter's settings under one-paper-out cross-validation."""

from typing import Any, NamedTuple, get_args

import numpy as np
import polars as pl

from ..settings import Noise
from .metrics import ALL, EQUIVALENT, Figures, Tally, Truth
from .published import Labels, keeps, kept_by_paper

ROW = ("format", "model", "noise")


class Trial(NamedTuple):
    settings: dict[str, Any]
    kept: Tally


def trials_of(settings: dict[str, Any], labels: Labels, truth: Truth) -> list[Trial]:
    """One for each noise policy."""
    trials = []
    for noise in get_args(Noise):
        kept = truth.tally(
            truth.pairs.filter(keeps(labels, noise, truth.pairs["a"].to_numpy(), truth.pairs["b"].to_numpy()))
        )
        if truth.complete:
            kept[:, ALL] = kept_by_paper(labels, noise, truth.paper)
        trials.append(Trial(settings | {"noise": noise}, kept))
    return trials


def choose(trials: list[Trial], totals: Tally, keep: float, without: int | None = None) -> Trial:
    """The most pairs dropped while `keep` of the equivalent ones stay. No pair of paper `without` counts."""

    def among_the_others(tally: Tally) -> Tally:
        return tally.sum(axis=0) // 2 - (0 if without is None else tally[without])

    needed = keep * among_the_others(totals)[EQUIVALENT]

    def merit(trial: Trial) -> tuple[float, int]:
        kept = among_the_others(trial.kept)
        return min(kept[EQUIVALENT], needed), -kept[ALL]

    return max(trials, key=merit)


def cross_validate(trials: list[Trial], totals: Tally, keep: float) -> Figures:
    """Each paper is scored with the settings that the others chose. A pair counts once for each of its papers."""
    kept = np.sum([choose(trials, totals, keep, paper).kept[paper] for paper in range(len(totals))], axis=0)
    return Figures.of(totals.sum(axis=0), kept, kept)


def comparison(trials: list[Trial], totals: Tally, keep: float) -> pl.DataFrame:
    """A row for each format, encoder and noise policy, then one in which those are chosen too."""
    groups: dict[tuple[str, ...], list[Trial]] = {}
    for trial in trials:
        groups.setdefault(tuple(trial.settings[name] for name in ROW), []).append(trial)
    rows = []
    for row, group in [*groups.items(), (("tuned",) * len(ROW), trials)]:
        found = cross_validate(group, totals, keep)
        shares = {name: getattr(found, name) for name in ("pairs_dropped", "equivalent_kept", "reworded_kept")}
        classes = {"equivalent": found.equivalent_class, "non_equivalent": found.non_equivalent_class}
        scores = {
            f"{name}_{part}": getattr(score, part)
            for name, score in classes.items()
            for part in ("precision", "recall")
        }
        rows.append(dict(zip(ROW, row, strict=True)) | shares | scores)
    return pl.DataFrame(rows)
