"""sameware from Python: `from sameware.flows import resolve`. The DAGs are the modules beside this file."""

import importlib
from typing import TYPE_CHECKING, Any

from ..tasks.errors import SamewareError as SamewareError

if TYPE_CHECKING:
    from ..tasks.publish.result import Result as Result
    from .api.definitions import *  # noqa: F403
    from .api.kb import *  # noqa: F403
    from .api.resolve import *  # noqa: F403
    from .api.review import *  # noqa: F403
    from .api.scoring import *  # noqa: F403
    from .api.workspace import *  # noqa: F403

# Imported on first use, so that `sameware --help` and `status` need no heavy library.
_HOMES = {
    "..tasks.publish.result": ["Result"],
    ".api.definitions": ["evaluate_definitions", "filter_definitions", "tune_definitions"],
    ".api.kb": ["build_kb", "combine_kbs", "import_result", "import_somesci", "import_table"],
    ".api.resolve": ["resolve", "retry"],
    ".api.review": ["Linker", "decide", "explain", "import_decisions", "lookup"],
    ".api.scoring": ["crossval", "evaluate", "fit"],
    ".api.workspace": ["init", "status", "update"],
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(home, __name__), name)
    raise AttributeError(name)


def __dir__() -> list[str]:
    return ["SamewareError", *(name for names in _HOMES.values() for name in names)]


__all__ = __dir__()  # pyright: ignore[reportUnsupportedDunderAll]
