"""In a process of its own, as in a run: torch and FAISS do not get on everywhere."""

import numpy as np
import pytest
from support import SAMPLE, read_jsonl

from sameware.tasks import workers
from sameware.tasks.embed import store
from sameware.tasks.embed.model import locate
from sameware.tasks.settings import DEFAULT_MODEL
from sameware.tasks.vectors import SCALE

TEXTS = sorted({row[field] for row in read_jsonl(SAMPLE / "mentions.jsonl") for field in ("mention", "sentence")})


def embed(texts, threads=1):
    model = locate(DEFAULT_MODEL)
    with workers.borrow(threads, store.loading(model)) as worker:
        return worker.run(workers.Call(".embed.encoder", "embed_texts", (model.folder, model.revision, texts)))[
            "vector"
        ].to_numpy()


def test_the_vectors_are_those_of_sentence_transformers():
    def plainly(folder, texts):
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(folder, device="cpu").encode(texts)

    texts, model = [*TEXTS[:100], "", "x" * 3000], locate(DEFAULT_MODEL)
    with workers.borrow(1, store.loading(model)) as worker:
        expected = worker.run(lambda: plainly(model.folder, texts))
    assert embed(texts) / SCALE == pytest.approx(expected, abs=0.6 / SCALE)


def test_a_vector_does_not_depend_on_its_batch_or_on_the_threads():
    together = embed(TEXTS)
    assert np.array_equal(np.concatenate([embed([text]) for text in TEXTS[::9]]), together[::9])
    assert np.array_equal(embed(TEXTS[::-2], threads=2), together[::-2])
