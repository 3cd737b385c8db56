"""sameware from Python: `from sameware.flows import resolve`. The DAGs are the modules beside this file."""

import importlib
from typing import TYPE_CHECKING, Any

from ..tasks.errors import SamewareError

if TYPE_CHECKING:
    from ..tasks.publish.result import Result
    from .api.kb import build_kb
    from .api.resolve import resolve, retry
    from .api.scoring import crossval, evaluate, fit
    from .api.workspace import init, status, update

__all__ = [
    "Result",
    "SamewareError",
    "build_kb",
    "crossval",
    "evaluate",
    "fit",
    "init",
    "resolve",
    "retry",
    "status",
    "update",
]

# Imported on first use, so that `sameware --help` and `status` need no heavy library.
_HOMES = {
    "..tasks.publish.result": ["Result"],
    ".api.kb": ["build_kb"],
    ".api.resolve": ["resolve", "retry"],
    ".api.scoring": ["crossval", "evaluate", "fit"],
    ".api.workspace": ["init", "status", "update"],
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(home, __name__), name)
    raise AttributeError(name)
