"""Fit the shipped scorer on all the labelled sets, and write it into the package."""

from labelled import examples

from sameware.tasks.score.fit import fit_scorer, write_scorer
from sameware.tasks.score.scorer import SHIPPED

SOURCES = (
    "SoMeSci (Schindler et al. 2021, CC BY 4.0) as used in SOMD 2026; CZI's curated name pairs (MIT); "
    "CRAN packages cited in papers (CC0); data/training.csv (synthetic, model-labelled)"
)

if __name__ == "__main__":
    pairs = examples()
    write_scorer(SHIPPED, fit_scorer(pairs), f"{len(pairs):,} pairs of names from {SOURCES}")
    print(SHIPPED.read_text())
