"""The embedding cache: for each model revision a folder of shards, each a table of text and vector."""

from pathlib import Path

import polars as pl

from ..cache import Cache, is_sound, load
from ..errors import SamewareError
from ..job import Model
from ..workers import Call

PRECISION = "float32"
CHUNK_TEXTS = 2500


def shard_folder(cache: Cache, model: Model) -> Path:
    return cache.root / f"vectors-{model.revision}-{PRECISION}"


def loading(model: Model) -> Call:
    return Call(".embed.encoder", "load_encoder", (model.folder, model.revision))


def missing_chunks(texts: pl.Series, folder: Path, workers: int) -> list[pl.DataFrame]:
    """The texts that the cache lacks, in chunks of similar length, longest first. Damaged shards are dropped."""
    missing = texts.drop_nulls().unique().to_frame("text")
    known = [missing.clear()]
    for shard in sorted(folder.glob("*.parquet")):
        if is_sound(shard):
            known.append(load(shard, "text"))
        else:
            shard.unlink(missing_ok=True)
    missing = missing.join(pl.concat(known), on="text", how="anti")
    missing = missing.sort(pl.col("text").str.len_bytes(), "text", descending=True)
    count = -(-len(missing) // CHUNK_TEXTS)
    count = count if count <= 1 else -(-count // workers) * workers
    return list(missing.iter_slices(-(-len(missing) // count))) if count else []


def gather(texts: pl.Series, folder: Path) -> pl.DataFrame:
    """Each distinct text with its vector, in sort order."""
    wanted = texts.drop_nulls().unique().to_frame("text")
    if wanted.is_empty():
        return pl.DataFrame(schema={"text": pl.String, "vector": pl.Array(pl.Int16, 1)})
    shards = pl.scan_parquet(sorted(folder.glob("*.parquet")), glob=False)
    found = shards.filter(pl.col("text").is_in(wanted["text"].implode())).collect()
    found = found.filter(pl.col("text").is_first_distinct()).sort("text")
    if len(found) < len(wanted):
        raise SamewareError("the cache was emptied during the run; run it again")
    return found


def vectors_of(texts: pl.Series, embedded: pl.DataFrame) -> pl.Series:
    """The vector of each text, from what `gather` returned."""
    return embedded["vector"].gather(embedded["text"].search_sorted(texts))
