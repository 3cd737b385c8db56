"""The UMAP plot."""

from pathlib import Path

import polars as pl
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

NOISE = (0.7, 0.7, 0.7, 1.0)


def draw(points: pl.DataFrame, test_paper: str, path: Path) -> None:
    """`points` has `x`, `y`, `cluster` and `paper`."""
    figure = Figure(figsize=(8, 6), layout="constrained")
    axes = figure.subplots()
    palette = [colour for at, colour in enumerate(map(colormaps["tab20"], range(20))) if at not in (14, 15)]  # no greys
    tested = pl.col("paper") == test_paper
    for part, marker, size, edge in (
        (points.filter(~tested), "o", 22, "none"),
        (points.filter(tested), "s", 40, "black"),
    ):
        colours = [NOISE if cluster < 0 else palette[cluster % len(palette)] for cluster in part["cluster"]]
        axes.scatter(part["x"], part["y"], c=colours or None, marker=marker, s=size, edgecolors=edge, linewidths=0.7)
    keys = [
        ("o", palette[0], "none", "in a cluster"),
        ("o", NOISE, "none", "noise"),
        ("s", "white", "black", f"test paper: {test_paper[:40]}"),
    ]
    handles = [
        Line2D([], [], linestyle="", marker=m, color=fill, markeredgecolor=edge, label=label)
        for m, fill, edge, label in keys
    ]
    for text in figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False).get_texts():
        text.set_parse_math(False)
    axes.set(xlabel="UMAP 1", ylabel="UMAP 2", xticks=[], yticks=[])
    figure.savefig(path, dpi=130, metadata={"Software": None})
