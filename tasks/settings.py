"""What a user can set. The command line, Python keywords and sameware.toml share these names."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, TypeVar

from .errors import SamewareError

Method = Literal["evidence", "paper"]
DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What one block may use.

    Attributes:
        block_seconds: Time limit of one attempt at a block.
        block_memory_gib: Memory limit of one attempt at a block.
    """

    block_seconds: float = 3600.0
    block_memory_gib: float = 2.0

    def __post_init__(self) -> None:
        for name in ("block_seconds", "block_memory_gib"):
            require(getattr(self, name) > 0, name, "must be more than 0")


@dataclass(frozen=True, kw_only=True)
class Common(Limits):
    """Settings of every flow.

    Attributes:
        model: Encoder: a Hugging Face name or a folder.
        column: ROLE=HEADER, for a header that is not recognised, such as mention=Tool.
        workers: Worker processes. Default: by the cores and the size of the input.
        dask: Address of a Dask scheduler to run the tasks on.
        verbose: Show Prefect's own logs.
    """

    model: str = DEFAULT_MODEL
    column: tuple[str, ...] = ()
    workers: int | None = None
    dask: str | None = None
    verbose: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.workers is None or 1 <= self.workers <= 256, "workers", "must be from 1 to 256")
        require(all("=" in pair for pair in self.column), "column", "must read ROLE=HEADER")

    @property
    def headers(self) -> dict[str, str]:
        return {role.strip(): header for role, _, header in (pair.partition("=") for pair in self.column)}


@dataclass(frozen=True, kw_only=True)
class Settings(Common):
    """Settings of the mention flow.

    Attributes:
        method: evidence, or paper for the published method.
        threshold: Lowest score that links two names. Raise it for precision, lower it for recall.
        scorer: Coefficients written by `sameware fit`, in place of the shipped ones.
        csv: Also write the tables as CSV.
        paper_setting: The published method's setting. auto takes large above 20,000 mentions.
        paper_link_cosine: Cosine at which the published method links to the nearest centroid.
        paper_alias_cosine: Cosine above which its small setting trusts the dictionary.
        paper_epsilon: Its cluster_selection_epsilon. Default: 0.5 (small), 0.15 (large).
        paper_block_mentions: Size above which it splits a type by first character.
    """

    method: Method = "evidence"
    threshold: float = 0.6
    scorer: Path | None = None
    csv: bool = False
    paper_setting: Literal["auto", "small", "large"] = "auto"
    paper_link_cosine: float = 0.7
    paper_alias_cosine: float = 0.5
    paper_epsilon: float | None = None
    paper_block_mentions: int = 20_000

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("threshold", "paper_link_cosine", "paper_alias_cosine"):
            require(0 <= getattr(self, name) <= 1, name, "must be from 0 to 1")
        require((self.paper_epsilon or 0) >= 0, "paper_epsilon", "must be 0 or more")

    def paper_is_large(self, mentions: int) -> bool:
        return mentions > 20_000 if self.paper_setting == "auto" else self.paper_setting == "large"


Format = Literal["D", "D+S", "D+C", "D+S+C"]
Noise = Literal["unknown", "non-equivalent"]


@dataclass(frozen=True, kw_only=True)
class DefinitionSettings(Common):
    """Settings of the definition flow.

    Attributes:
        method: evidence, or paper for the published filter.
        threshold: Lowest score at which a pair is judged equivalent.
        candidates: The most pairs that are kept for one definition.
        judge: Coefficients in place of the shipped ones.
        csv: Also write the tables as CSV.
        format: The published filter's text: Definition, Symbol, Context.
        noise: What it makes of a pair with a noise point.
        n_neighbors: Its UMAP's n_neighbors.
        min_dist: Its UMAP's min_dist.
        min_cluster_size: Its HDBSCAN's min_cluster_size.
        min_samples: Its HDBSCAN's min_samples. Default: min_cluster_size.
        test_paper: The paper that its plot draws as squares. Default: the first.
    """

    method: Method = "evidence"
    threshold: float = 0.5
    candidates: int = 100
    judge: Path | None = None
    csv: bool = False
    format: Format = "D"
    noise: Noise = "unknown"
    n_neighbors: int = 15
    min_dist: float = 0.1
    min_cluster_size: int = 5
    min_samples: int | None = None
    test_paper: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("threshold", "min_dist"):
            require(0 <= getattr(self, name) <= 1, name, "must be from 0 to 1")
        for name, least in {"candidates": 1, "n_neighbors": 2, "min_cluster_size": 2, "min_samples": 1}.items():
            require(getattr(self, name) is None or getattr(self, name) >= least, name, f"must be {least} or more")


@dataclass(frozen=True, kw_only=True)
class Grid:
    """What `tune` searches. Repeat an option to give several values.

    Attributes:
        models: Encoders. Default: the model setting.
        formats: Texts. Default: all that the input has columns for.
        n_neighbors: UMAP's n_neighbors.
        min_dist: UMAP's min_dist.
        min_cluster_size: HDBSCAN's min_cluster_size.
        min_samples: HDBSCAN's min_samples.
        keep: The share of equivalent pairs to keep, while dropping as many pairs as possible.
    """

    models: tuple[str, ...] = ()
    formats: tuple[Format, ...] = ()
    n_neighbors: tuple[int, ...] = (5, 15, 30)
    min_dist: tuple[float, ...] = (0.0, 0.1, 0.5)
    min_cluster_size: tuple[int, ...] = (2, 3, 5, 10, 20)
    min_samples: tuple[int, ...] = (1, 3, 5)
    keep: float = 0.95

    def __post_init__(self) -> None:
        require(0 < self.keep <= 1, "keep", "must be above 0 and at most 1")
        for name in ("n_neighbors", "min_dist", "min_cluster_size", "min_samples"):
            require(bool(getattr(self, name)), name, "needs a value")
            for value in getattr(self, name):
                DefinitionSettings(**{name: value})


def require(holds: bool, name: str, rule: str) -> None:
    if not holds:
        raise SamewareError(f"setting {name} {rule}")


def parse(kind: type[T], values: Mapping[str, Any]) -> T:
    """Settings from keywords or a file. An unknown name is an error, so that a typo cannot pass as a default."""
    from pydantic import TypeAdapter, ValidationError

    known = [field.name for field in fields(kind)]  # pyright: ignore[reportArgumentType]
    if unknown := sorted(set(values) - set(known)):
        raise SamewareError(f"unknown setting {', '.join(unknown)}; known: {', '.join(sorted(known))}")
    try:
        return TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        raise SamewareError("\n".join(f"setting {e['loc'][0]}: {e['msg']}" for e in error.errors())) from None
