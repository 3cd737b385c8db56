"""The encoder. It lives in worker processes, so torch never meets FAISS."""

import functools
import warnings
from itertools import groupby
from pathlib import Path

import numpy as np
import polars as pl
import torch
import transformers
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from torch.utils.mkldnn import MkldnnLinear

from ..cache import load, store
from ..errors import SamewareError
from ..vectors import to_column

BATCH_TOKENS = {"cpu": 1024, "gpu": 32_768}
# Below this many tokens a matrix product takes another kernel, which rounds differently.
LEAST_TOKENS = 32
MOST_CHARACTERS = 4000


@functools.lru_cache(maxsize=2)
def load_encoder(folder: str, _revision: str) -> SentenceTransformer:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = SentenceTransformer(folder, local_files_only=True).float().eval()
    except Exception as error:  # Whatever the folder holds can fail in any way.
        raise SamewareError(f"{folder}: the model cannot be loaded: {str(error).splitlines()[0]}") from None
    if model.device.type == "cpu" and torch.backends.mkldnn.is_available():
        _use_onednn(model)
    return model


def encode(model: SentenceTransformer, texts: list[str]) -> NDArray[np.float32]:
    """In batches of equal length: no padding is computed, and no vector depends on the texts beside it."""
    prompt = model.prompts.get(model.default_prompt_name or "") or ""
    texts = [prompt + text[:MOST_CHARACTERS] for text in texts]
    tokens = model.tokenizer(texts, truncation=True, max_length=model.max_seq_length)["input_ids"]
    budget = BATCH_TOKENS["cpu" if model.device.type == "cpu" else "gpu"]
    order = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
    parts = []
    for length, group in groupby(order, key=lambda row: len(tokens[row])):
        ids = torch.tensor([tokens[row] for row in group], device=model.device)
        for batch in ids.split(max(1, budget // length)):
            filled = batch.repeat(-(-LEAST_TOKENS // batch.numel()), 1)
            with torch.inference_mode():
                output = model({"input_ids": filled, "attention_mask": torch.ones_like(filled)})
            parts.append(output["sentence_embedding"][: len(batch)].cpu().numpy())
    return np.concatenate(parts)[np.argsort(order)]


def embed_texts(folder: str, revision: str, texts: list[str]) -> pl.DataFrame:
    return pl.DataFrame([pl.Series("text", texts), to_column(encode(load_encoder(folder, revision), texts))])


def embed_file(folder: str, revision: str, chunk: Path, shards: Path) -> Path:
    return store(embed_texts(folder, revision, load(chunk)["text"].to_list()), shards)


class _OneDnnLinear(torch.nn.Module):
    """torch's default float32 product, MKL's, leaves half of an AMD core idle."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.packed = MkldnnLinear(linear, torch.float)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.packed(x)


def _use_onednn(model: torch.nn.Module) -> None:
    with warnings.catch_warnings(action="ignore"):
        for parent in list(model.modules()):
            for name, child in parent.named_children():
                if type(child) is torch.nn.Linear:
                    setattr(parent, name, _OneDnnLinear(child))
