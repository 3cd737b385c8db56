import functools
import hashlib
import http.server
import json
import threading

import polars as pl
import pytest
from support import KIT, cli, mentions, needs_kit, resolve_rows

from sameware.flows import SamewareError, build_kb, combine_kbs, import_somesci, import_table
from sameware.tasks.kb import somesci

LINKED = [
    {"mention": "Veltrano", "link": "https://www.wikidata.org/wiki/Q1", "paper_id": "p1", "ent_type": "Application"},
    {"mention": "VTR Studio", "link": "https://www.wikidata.org/wiki/Q1", "paper_id": "p2", "ent_type": "Application"},
    {"mention": "Quorzip", "link": "https://quorzip.example/", "paper_id": "p2", "ent_type": "PlugIn"},
]


def identifiers(result):
    return dict(result.mentions.join(result.entities, on="entity_id").select("mention", "external_id").rows())


def test_somesci_is_downloaded_once_checked_and_credited(tmp_path, monkeypatch):
    (tmp_path / "artifacts.json").write_text(json.dumps(LINKED))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(somesci, "URL", f"http://127.0.0.1:{server.server_port}/artifacts.json")
        with pytest.raises(SamewareError, match="SHA-256"):
            import_somesci(tmp_path / "kb")
        monkeypatch.setattr(somesci, "SHA256", hashlib.sha256((tmp_path / "artifacts.json").read_bytes()).hexdigest())
        import_somesci(tmp_path / "kb")
        server.shutdown()
    kb = import_somesci(tmp_path / "again")
    assert "CC BY 4.0" in (kb / "kb.json").read_text()
    assert identifiers(resolve_rows(tmp_path, mentions("vtr studio"), kb=kb)) == {"vtr studio": LINKED[0]["link"]}
    monkeypatch.setattr(somesci, "SHA256", "0" * 64)
    with pytest.raises(SamewareError, match="could not download"):
        import_somesci(tmp_path / "kb")


@needs_kit
def test_somesci_from_a_file(tmp_path):
    path = KIT / "data/formats/somesci/artifacts.json"
    links = {item["link"] for item in json.loads(path.read_bytes())}
    assert f"{len(links)} entities, from SoMeSci" in cli("kb", "import", "somesci", path, "--out", tmp_path / "kb")


def test_labels_may_be_a_column(tmp_path):
    kb = build_kb(pl.DataFrame({"software": ["Alphora", "Betanix", "Gammora"], "label": [7, 7, None]}), tmp_path / "kb")
    result = resolve_rows(tmp_path, mentions("Alphora") + mentions("Betanix") + mentions("Gammora"), kb=kb)
    assert sorted(result.entities.select("mentions", "kb_name").rows(), key=str) == [(1, None), (2, "Alphora")]


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    names = ["quorzipr", "survival", "cluster", "matlab", "Stata", "prism", "FlowJo", "SAM", "ggplot2", "network"]
    rows = [f"{name},,cran:{name},https://cran.r-project.org/package={name}" for name in names]
    rows += ["Veltrano,VTR Studio|Veltra,Q1,https://veltrano.example", "Veltrano,Veltrano Classic,Q1,"]
    path = tmp_path_factory.mktemp("registry") / "registry.csv"
    path.write_text("\n".join(["Name,Aliases,Identifier,URL", *rows]))
    assert "11 entities" in cli("kb", "import", "table", path, "--out", path.with_name("kb"))
    return path.with_name("kb")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (mentions("Quorzipr"), "cran:quorzipr"),
        (mentions("R package quorzipr"), "cran:quorzipr"),
        (mentions("Veltrano23"), "Q1"),
        (mentions("VTR Studio"), "Q1"),
        (mentions("ggplot2"), "cran:ggplot2"),
        (mentions("survival", kind="PlugIn_Usage"), "cran:survival"),
        (mentions("network", URL="cran.r-project.org/package=network"), "cran:network"),
        (mentions("cluster", 3), None),
        (mentions("MATLAB", 3), None),
        (mentions("Stata", 3), None),
        (mentions("Prism", 3), None),
        (mentions("SAM", 3), None),
        (mentions("FlowJo", 3, Developer="Tree Star"), None),
    ],
)
def test_a_registry_claims_a_common_name_only_with_evidence(tmp_path, registry, rows, expected):
    assert list(identifiers(resolve_rows(tmp_path, rows, kb=registry)).values()) == [expected]


def test_the_published_method_takes_a_registry(tmp_path, registry):
    result = resolve_rows(tmp_path, mentions("Veltra"), kb=registry, method="paper", paper_setting="large")
    assert identifiers(result) == {"Veltra": "Q1"}


def test_kbs_combine_by_identifier_or_by_name_and_home_page(tmp_path, registry):
    (tmp_path / "artifacts.json").write_text(json.dumps(LINKED))
    other = pl.DataFrame(
        {
            "name": ["QuorZip", "Quorzip"],
            "aliases": [["QZ Packer"], []],
            "url": ["http://www.quorzip.example", "elsewhere.example"],
        }
    )
    kbs = [import_somesci(tmp_path / "a", tmp_path / "artifacts.json"), registry, import_table(other, tmp_path / "b")]
    combined = combine_kbs(kbs, tmp_path / "all")
    assert json.loads((combined / "kb.json").read_text())["entities"] == 2 + 11 + 2 - 2
    found = identifiers(resolve_rows(tmp_path, mentions("Veltrano Classic") + mentions("QZ Packer"), kb=combined))
    assert found == {"Veltrano Classic": LINKED[0]["link"], "QZ Packer": LINKED[2]["link"]}


def test_placeholders_and_row_numbers_are_not_shared_identifiers(tmp_path):
    first = import_table(
        pl.DataFrame({"id": ["1", "NA", "NA"], "name": ["Alphora", "Betanix", "Gammora"]}), tmp_path / "a"
    )
    second = import_table(pl.DataFrame({"id": [1], "name": ["Drovex"]}), tmp_path / "b")
    assert json.loads((combine_kbs([first, second], tmp_path / "all") / "kb.json").read_text())["entities"] == 4
