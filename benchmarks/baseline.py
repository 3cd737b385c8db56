"""The published method written the obvious way. Usage: baseline.py CORPUS KB OUT.json"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import faiss
import hdbscan
import numpy as np
import polars as pl
from sentence_transformers import SentenceTransformer


def main(corpus: str, kb: str, out: str) -> None:
    rows = [json.loads(line) for line in Path(corpus).read_text(encoding="utf-8").splitlines()]
    contexts = [
        " ".join([row["mention"].lower()] * 2 + [row["type"], *(r["mention"] for r in row["relations"])])
        for row in rows
    ]
    vectors = np.asarray(SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(contexts))
    centroids = pl.read_parquet(Path(kb, "entities.parquet"))["paper_centroid"].to_numpy().astype(np.float32)
    faiss.normalize_L2(centroids)
    index = faiss.IndexFlatIP(centroids.shape[1])
    index.add(centroids)
    cosines, nearest = index.search(vectors, 1)
    clusters, by_name, blocks = defaultdict(list), {}, defaultdict(list)
    names = [re.sub("[^a-z0-9]", "", row["mention"].lower()) for row in rows]
    for at, row in enumerate(rows):
        if cosines[at, 0] >= 0.7:
            clusters[nearest[at, 0]].append(row["mention_id"])
            by_name.setdefault(names[at], nearest[at, 0])
        else:
            blocks[row["type"]].append(at)
    for kind, members in blocks.items():
        clusterer = hdbscan.HDBSCAN(min_cluster_size=2, min_samples=1, cluster_selection_epsilon=0.5)
        for at, label in zip(
            members, clusterer.fit_predict(vectors[members]) if len(members) > 1 else [-1], strict=True
        ):
            clusters[by_name.setdefault(names[at], (kind, label) if label >= 0 else names[at])].append(
                rows[at]["mention_id"]
            )
    Path(out).write_text(json.dumps(list(clusters.values())))


if __name__ == "__main__":
    main(*sys.argv[1:])
