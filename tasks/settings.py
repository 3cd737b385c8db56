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
