"""Find the encoder on disk and identify it, without importing torch."""

import functools
from pathlib import Path

from ..errors import SamewareError
from ..files import digest, file_digest
from ..job import Model

WEIGHTS = (".safetensors", ".bin")
SETUP = (".json", ".txt", ".model")


def locate(name: str) -> Model:
    """A model that is in the Hugging Face cache is used as it is there, with no request to the hub."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _cached(name) or _download(name)
    files = sorted(path for path in folder.rglob("*") if path.suffix in WEIGHTS + SETUP and path.is_file())
    safe = [path for path in files if path.suffix == ".safetensors"]
    weights = [_digest(path, path.stat().st_ctime_ns) for path in safe or files if path.suffix in WEIGHTS]
    if not weights:
        raise SamewareError(f"{name}: not a model: the folder holds no weights")
    setup = [(str(path.relative_to(folder)), file_digest(path)) for path in files if path.suffix in SETUP]
    return Model(name, str(folder.resolve()), digest(weights), digest(weights, setup))


@functools.cache
def _digest(path: Path, _changed: int) -> str:
    return file_digest(path)


def _repositories(name: str) -> list[str]:
    return [name] if "/" in name else [f"sentence-transformers/{name}", name]


def _cached(name: str) -> Path | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    for repository in _repositories(name):
        home = Path(HF_HUB_CACHE, "models--" + repository.replace("/", "--"))
        if (home / "refs/main").is_file():
            folder = home / "snapshots" / (home / "refs/main").read_text().strip()
            names = [path.name for path in folder.glob("*")]
            # An interrupted download lacks the weights, or the tokenizer that comes after them.
            if any(n.endswith(WEIGHTS) for n in names) and any(n.startswith(("tokenizer.", "vocab")) for n in names):
                return folder
    return None


def _download(name: str) -> Path:
    from sentence_transformers import SentenceTransformer

    cause = "it has no weights or no tokenizer"
    try:
        SentenceTransformer(name, device="cpu")
    except Exception as error:  # The hub's clients raise many kinds.
        cause = str(error).strip().partition("\n")[0]
    if folder := _cached(name):
        return folder
    raise SamewareError(f"model {name!r} is neither a folder nor a model that could be downloaded: {cause}")
