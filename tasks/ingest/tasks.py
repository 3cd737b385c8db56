from typing import Any

import polars as pl

from ..cache import load
from ..schema import FILE, LINE
from ..step import step
from .staged import Staged


@step("read")
def take_inventory(corpus: Staged) -> dict[str, Any]:
    """The files were read and checked while the server started, so that bad input fails at once."""
    nameless = load(corpus.nameless).group_by(FILE, maintain_order=True).agg(pl.col(LINE).sort())
    return {"inputs": load(corpus.inputs).to_dicts(), "rows_without_name": dict(nameless.rows())}
