from typing import Any

from ..cache import load
from ..step import step
from .staged import Staged, inventory


@step("read")
def take_inventory(corpus: Staged) -> dict[str, Any]:
    """The files were read and checked while the server started, so that bad input fails at once."""
    return inventory(load(corpus.inputs), load(corpus.nameless))
