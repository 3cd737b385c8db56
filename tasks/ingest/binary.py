"""Parquet and xlsx."""

import io
import zipfile
from pathlib import Path

import polars as pl

from ..errors import refusal
from ..schema import LINE
from . import grid, limits
from .headers import Roles
from .sources import opened, too_large, unpacked_limit


def read_parquet(path: Path) -> pl.DataFrame:
    """Row numbers stand in for line numbers."""
    import pyarrow.parquet

    with opened(path) as stream:
        data = stream.read()
    try:
        layout = pyarrow.parquet.read_metadata(io.BytesIO(data))
        unpacked = sum(layout.row_group(at).total_byte_size for at in range(layout.num_row_groups))
        if max(unpacked, layout.num_rows * 100) > limits.UNPACKED_BYTES:
            raise too_large(path)
        return pl.read_parquet(data).with_row_index(LINE, 1)
    except (pyarrow.ArrowException, OSError, pl.exceptions.PolarsError) as error:
        raise refusal(path, f"not a sound Parquet file: {str(error).splitlines()[0]}") from None


def read_xlsx(path: Path, roles: Roles) -> pl.DataFrame:
    import fastexcel

    with opened(path) as stream:
        data = stream.read()
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > unpacked_limit(path):
            raise too_large(path)
        book = fastexcel.read_excel(data)
        sheets = {
            name: book.load_sheet(
                name, header_row=None, skip_rows=0, schema_sample_rows=None, dtypes="string"
            ).to_polars()
            for name in book.sheet_names
        }
    except (zipfile.BadZipFile, fastexcel.FastExcelError) as error:
        raise refusal(path, f"not a sound xlsx file: {str(error).splitlines()[0]}") from None
    tops = {name: sheet.head(grid.HEADER_WITHIN).rows() for name, sheet in sheets.items()}
    fits = {name: fit for name, rows in tops.items() if (fit := grid.header_fit(rows, roles))}
    if not fits:
        raise grid.no_header(path, max(tops.values(), key=len), roles)
    if len(fits) > 1:
        raise refusal(path, f"several sheets could be the table ({', '.join(fits)}); save the one that you mean alone")
    ((name, (_, at)),) = fits.items()
    names = grid.column_names(path, tops[name][at], roles, at + 1)
    table = sheets[name].rename(dict(zip(sheets[name].columns, names, strict=True))).with_row_index(LINE, 1)
    return grid.without_filler(table.slice(at + 1), names)
