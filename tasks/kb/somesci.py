"""SoMeSci's linked mentions, as material for a KB."""

from pathlib import Path

import polars as pl

from ..errors import SamewareError
from ..ingest.corpus import read_table
from ..ingest.headers import Roles
from ..schema import DOCUMENT, MENTIONS

COMMIT = "75b7d9d924f2a108c2baaefe677829e3a8879afa"
URL = f"https://raw.githubusercontent.com/dave-s477/SoMeSci/{COMMIT}/Linking/artifacts.json"
SHA256 = "12d809b7e115b6b8465ff809d372ba7289bf4bba49270c028d2e24628824a7fd"
CREDIT = "SoMeSci (Schindler et al. 2021, github.com/dave-s477/SoMeSci), CC BY 4.0"
ROLES = Roles({name: name for name in ("mention", "link", "paper_id", "ent_type", "context")}, ("mention", "link"))


def download(folder: Path) -> Path:
    """Once: a copy with the right digest is used as it is."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(URL, f"sha256:{SHA256}", "somesci-artifacts.json", folder))
    except (OSError, ValueError) as error:
        cause = "its SHA-256 is not the expected one" if type(error) is ValueError else type(error).__name__
        raise SamewareError(f"could not download {URL} ({cause}); fetch it yourself and give it as FILE") from None


def labelled_mentions(path: Path) -> pl.DataFrame:
    """Mentions with one link are one entity."""
    rows = read_table(path, ROLES).drop_nulls(["mention", "link"])
    rows = rows.filter(pl.col("ent_type").ne_missing("SoftwareCoreference")).sort("link", "mention", "paper_id")
    return rows.with_row_index().select(
        "mention",
        pl.coalesce("paper_id", "link").alias(DOCUMENT),
        mention_id=pl.col("index").cast(pl.String).str.zfill(9),
        type=pl.concat_str("ent_type", "context", separator="_", ignore_nulls=True).replace("", None),
        relations=pl.lit([], MENTIONS["relations"]),
        cluster=pl.col("link").rank("dense"),
        external_id="link",
    )
