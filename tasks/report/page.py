"""Pack data, styles and a script into one page."""

import base64
import gzip
import hashlib
from pathlib import Path
from typing import Any

import jinja2
import orjson
import polars as pl

ASSETS = Path(__file__).parent


def pack(**tables: pl.DataFrame) -> pl.DataFrame:
    """By column, which is small and quick to open, and in base64, so that no corpus text can pass for markup."""
    text = (
        "{"
        + ",".join(f'"{name}":{table.select(pl.all().implode()).write_json()}' for name, table in tables.items())
        + "}"
    )
    return pl.DataFrame({"packed": [_encode(text.encode())]})


def write_page(path: Path, name: str, packed: pl.DataFrame, run: dict[str, Any], **values: Any) -> None:
    """`name` is that of a template and of its script."""
    # Reports get passed around, so the paths on this machine stay out.
    inputs = [given | {"path": Path(given["path"]).name} for given in run["inputs"]]
    run = run | {"inputs": inputs, "kb": bool(run["kb"]), "settings": {"method": run["settings"]["method"]}}
    run |= {"model": {"name": Path(run["model"]["name"]).name}, "skipped_rows": None}
    script = "\n".join((ASSETS / file).read_text(encoding="utf-8") for file in ("page.js", f"{name}.js"))
    template = jinja2.Environment(loader=jinja2.FileSystemLoader(ASSETS), autoescape=True).get_template(f"{name}.html")
    page = template.render(
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        tables=packed.item(),
        run=_encode(orjson.dumps(run, default=str)),
        **values,
    )
    path.write_text(page, encoding="utf-8")


def _encode(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, compresslevel=2, mtime=0)).decode()
