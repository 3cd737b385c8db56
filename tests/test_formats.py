import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pandas
import polars as pl
import pytest
from support import KIT, needs_kit

from sameware.flows import SamewareError, resolve
from sameware.tasks.ingest.corpus import read_corpus
from sameware.tasks.ingest.dates import parse_dates
from sameware.tasks.ingest.sources import find_sources

HEADER = ["pmcid", "software_name", "year", "note"]
ROWS = [
    ["PMC1", "Protégé", "2019", 'a "b", c'],
    ["PMC1", "NA", "2019", "007"],
    ["PMC2", "None", "2020", "x\ny"],
    ["PMC3", "null", "2021", "z"],
]


def read(*paths, **headers):
    return read_corpus(find_sources(paths), headers)


def as_text(rows, **dialect):
    csv.writer(text := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(rows, sheets=1):
    book = openpyxl.Workbook()
    for sheet in [book.create_sheet() for _ in range(sheets)]:
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_parquet(table):
    table.write_parquet(data := io.BytesIO())
    return data.getvalue()


CLEAN, RECORDS = as_text([HEADER, *ROWS]), [dict(zip(HEADER, row, strict=True)) for row in ROWS]
NUMERIC = [[int(row[0][3:]), row[1], float(row[2]), row[3]] for row in ROWS]
SAVED = {
    "clean.csv": CLEAN.encode(),
    "bom-crlf.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "excel.csv": ("sep=;\n" + as_text([HEADER, *ROWS], delimiter=";")).encode("cp1252"),
    "unicode.txt": as_text([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "titled.csv": as_text([["Software", "", "", ""], [], HEADER, ROWS[0], ["", "", "", ""], *ROWS[1:], []]).encode(),
    "headers.CSV": as_text([[" PMCID", "Software Name ", "Year", "note"], *NUMERIC], quoting=csv.QUOTE_ALL).encode(),
    "joined.csv": as_text([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]).encode(),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "sheet.xlsx": as_xlsx([[], ["Table S1"], HEADER, *NUMERIC]),
    "table.parquet": as_parquet(pl.DataFrame(NUMERIC, HEADER, orient="row")),
    "array.json": json.dumps(RECORDS, indent=2).encode(),
    "lines.json": "\n".join(map(json.dumps, RECORDS)).encode("utf-16"),
    "lines.jsonl.gz": gzip.compress("\r\n\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig")),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    corpus = read(tmp_path / name)
    assert corpus.mentions.select("docid", "mention", "date", "note").rows() == list(map(tuple, ROWS))
    assert corpus.mentions["mention_id"].to_list() == ["1", "2", "3", "4"] and corpus.nameless.is_empty()


@pytest.mark.parametrize("frame", [pl.DataFrame, pandas.DataFrame, pl.LazyFrame])
def test_a_frame_comes_back_with_its_columns(frame):
    given = {
        "Tool": ["Alphora", "alphora", None],
        "score": [1.5, 2.5, 3.5],
        "tags": [["a"], [], ["b"]],
        "^x$": [1, 2, 3],
    }
    table = resolve(frame(given)).mentions
    assert table.select("Tool", "score_input", "tags").rows() == [("Alphora", 1.5, ["a"]), ("alphora", 2.5, [])]
    assert table["^x$"].to_list() == [1, 2] and table["entity_id"].n_unique() == 1


def test_rows_without_a_name_are_listed_by_their_line(tmp_path):
    (tmp_path / "t.csv").write_text('software,note\nR,"two\nlines"\n ,x\n\n,y\nSAS,z\n')
    assert list(resolve(tmp_path / "t.csv").run["skipped_rows"].values()) == [[4, 6]]


def test_a_header_that_is_not_recognised_can_be_named(tmp_path):
    (tmp_path / "t.csv").write_text("Thing used,kind\nR,software\nSAS,tool\n")
    with pytest.raises(SamewareError, match=r"among: Thing used, kind\. Name it with --column mention=HEADER"):
        read(tmp_path / "t.csv")
    assert read(tmp_path / "t.csv", mention="thing used").mentions["mention"].to_list() == ["R", "SAS"]


def test_one_column_keeps_its_commas(tmp_path):
    (tmp_path / "t.csv").write_text('software\nCancer, Heart; Soft Tissue\n"R"\n')
    assert read(tmp_path / "t.csv").mentions["mention"].to_list() == ["Cancer, Heart; Soft Tissue", "R"]


@pytest.mark.parametrize(
    "header",
    [
        "license location pmcid pmid doi pubdate source number text software version ID curation_label",
        "doi pubdate source number text software ID curation_label",
        "license location pmcid pmid doi pubdate source number text software version ID curation_label mapped_to",
    ],
)
def test_czi_files_with_stray_quotes(tmp_path, header):
    row = {"doi": "10.1000/A", "pmid": "33163349.0", "pubdate": "2020", "software": "R", "ID": "SM1", "version": "4.1"}
    texts = ['"Opens and never closes', 'a 5" disk', 'closes"']
    lines = ["\t".join((row | {"text": text}).get(name, "") for name in header.split()) for text in texts]
    (tmp_path / "czi.tsv").write_text("\n".join([header.replace(" ", "\t"), *lines]))
    table = read(tmp_path / "czi.tsv").mentions
    assert table.select("sentence", "docid", "date", "ID").rows() == [
        (text, "10.1000/a", "2020", "SM1") for text in texts
    ]


def test_softcite_json_in_a_folder(tmp_path):
    mention = {"software-type": "environment", "context": "We ran Octave 6.", "version": {"rawForm": "6"}}
    mention |= {"software-name": {"rawForm": "Octave", "offsetStart": 200}, "publisher": {"normalizedForm": "GNU"}}
    mention["mentionContextAttributes"] = {"used": {"value": True}}
    for name, found in (("p1", [mention]), ("p2", []), ("p3", [mention])):
        document = {"application": "software-mentions", "date": "2024-10-07", "mentions": found}
        (tmp_path / f"{name}.software.json").write_text(json.dumps(document))
    (tmp_path / "README.txt").write_text("Not a table.")
    table = read(tmp_path).mentions
    assert table.select("mention_id", "docid").rows() == [("p1:1", "p1"), ("p3:1", "p3")]
    assert table.select("type", "start", "end", "date").row(0) == ("ProgrammingEnvironment_Usage", 7, 13, None)
    assert [(r["type"], r["mention"]) for r in table["relations"][0]] == [("Version", "6"), ("Developer", "GNU")]
    assert read(tmp_path / "p[13]*").mentions.equals(table)


def test_softcite_parquet(tmp_path):
    row = {"software_mention_id": "a.pdf.0", "paper_id": 7, "software_raw": "Oc tave", "software_normalized": "Octave"}
    row |= {
        "version_normalized": "6",
        "publisher_normalized": None,
        "url_normalized": "octave.org",
        "context_full_text": "x",
    }
    pl.DataFrame([row]).write_parquet(tmp_path / "mentions.pdf.parquet")
    table = read(tmp_path).mentions
    assert table.select("mention_id", "docid", "mention", "sentence").row(0) == ("a.pdf.0", "7", "Octave", "x")
    assert [relation["type"] for relation in table["relations"][0]] == ["Version", "URL"]


def test_a_url_column_that_holds_the_papers_address_is_no_evidence(tmp_path):
    (tmp_path / "t.csv").write_text(
        "doi,software,url\n10.1000/a,R,https://j.example/a\n10.1000/a,SAS,https://j.example/a\n"
    )
    assert read(tmp_path / "t.csv").mentions["relations"].list.len().sum() == 0


def test_offsets_as_other_tools_write_them(tmp_path):
    relations = [{"type": "Version", "mention": "4", "start": start} for start in (2.0, "2")]
    (tmp_path / "t.jsonl").write_text(json.dumps({"mention": "R", "start": 0.0, "relations": relations}))
    (row,) = read(tmp_path / "t.jsonl").mentions.rows(named=True)
    assert [row["start"], *(relation["start"] for relation in row["relations"])] == [0, 2, 2]


def test_json_fields_of_changing_shape_come_back(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"mention": "R", "x": 1, "y": {}}\n{"mention": 7, "x": {"k": [1]}, "y": NaN}\n')
    assert resolve(tmp_path / "t.jsonl").mentions.select("mention", "x", "y").rows() == [
        ("R", "1", "{}"),
        ("7", '{"k": [1]}', None),
    ]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["2020", "2020.0", "2020-3", "03/2020", "Mar 2020", "Spring 2020", "NA"],
            ["2020", "2020", "2020-03", "2020-03", "2020-03", "2020", None],
        ),
        (
            ["2020-03-04T10:00:00Z", "2020/03/04", "20200304", "4 March 2020", "Mar 4th, 2020", "04.03.2020"],
            ["2020-03-04"] * 6,
        ),
        (["04/03/2020", "25/03/2020"], ["2020-03-04", "2020-03-25"]),
        (["04/03/2020", "03/25/2020 10:00"], ["2020-04-03", "2020-03-25"]),
    ],
)
def test_dates(texts, expected):
    assert parse_dates(texts) == (dict(zip(texts, expected, strict=True)), {})


def bomb():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(80 * 2**20))
    return data.getvalue()


BAD = {
    "dates.csv": (
        b"software,date\nR,01/02/2020\nR,soon\n",
        "line 2: date '01/02/2020' could have its day.*\n.*line 3: date 'soon'",
    ),
    "ragged.csv": (b"software,note\nR,a\nR,a,b\n", "line 3: more cells"),
    "quote.csv": (b'software,note\nR,a\nR,"a\nSAS,b\n', "line 3: a quote"),
    "twice.csv": (b"software,Software\nR,SAS\n", "two columns are headed"),
    "name.csv": (b"software\n" + b"x" * 1001, "line 2: the name is over 1,000"),
    "line.jsonl": (b'{"mention": "R"}\n{"mention": "' + b"x" * 10**7 + b'"}', "line 2: longer than the limit"),
    "deep.jsonl": (b'{"mention": "R", "x": ' + b"[" * 10**5 + b"]" * 10**5 + b"}\n{}", "line 1: .*nested more than 32"),
    "deep.json": (b"[" * 10**5 + b"]" * 10**5, "nested more than 32"),
    "latin.jsonl": ('{"mention": "Protégé"}'.encode("cp1252"), "must be UTF-8"),
    "bomb.csv.gz": (gzip.compress(bytes(80 * 2**20), 6), "too large when unpacked"),
    "bomb.xlsx": (bomb(), "too large when unpacked"),
    "cut.csv.gz": (gzip.compress(CLEAN.encode())[:-9], "cannot be read"),
    "junk.parquet": (b"junk", "not a sound Parquet"),
    "junk.xlsx": (b"junk", "not a sound xlsx"),
    "sheets.xlsx": (as_xlsx([HEADER, *ROWS], sheets=2), "several sheets"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_files_are_refused_with_their_cause(tmp_path, name):
    (tmp_path / name).write_bytes(BAD[name][0])
    with pytest.raises(SamewareError, match=BAD[name][1]):
        read(tmp_path / name)


@needs_kit
@pytest.mark.parametrize("name", ["czi/raw.tsv", "table/screenit.csv", "softcite"])
def test_real_files_lose_no_row(name):
    path = KIT / "data/formats" / name
    if path.is_dir():
        rows = sum(len(json.loads(file.read_bytes())["mentions"]) for file in path.iterdir())
    else:
        with path.open(encoding="utf-8", newline="") as file:
            rows = len(list(csv.reader(file) if name.endswith("csv") else file)) - 1
    assert sum(map(len, read(path))) == rows


def test_counts_by_period_and_by_use():
    rows = [
        ("a", "2020-03-04", "Usage"),
        ("a", "2020-03-04", "Mention"),
        ("b", "2020-03", "Mention"),
        ("c", "2021", "Usage"),
        ("d", None, "Usage"),
    ]
    frame = pl.DataFrame(
        [(doc, date, f"Application_{use}", "Alphora") for doc, date, use in rows],
        ["docid", "date", "type", "software"],
        orient="row",
    )
    counts = resolve(frame).counts.select(
        "year", "month", "documents", "mentions", "documents_used", "documents_only_mentioned"
    )
    assert counts.rows() == [(2020, 3, 2, 3, 1, 1), (2021, None, 1, 1, 1, 0), (None, None, 1, 1, 1, 0)]


def test_csv_exports_keep_text_as_text():
    result = resolve(pl.DataFrame({"software": ["=SUM(A1)", "@risk"], "=note": ["+1", "-x"], "n": [-1, 2]}), csv=True)
    for name in ("mentions", "entities", "counts"):
        with (result.folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert "'@risk" in cells and [cell for cell in cells if cell[:1] in tuple("=+@-")] in ([], ["-1"])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("study,software,kind,source\ns1,SPSS,program,text\ns2,R,program,text", ["SPSS", "R"]),
        ("Software\nSPSS\nsoftware, custom\nR", ["SPSS", "software, custom", "R"]),
        ("Software\nsoftware,note\nSPSS,a", ["SPSS"]),
        ('"paper", "software"\n"p1", "SPSS"', ["SPSS"]),
    ],
)
def test_a_data_row_is_never_taken_for_the_header(tmp_path, text, names):
    (tmp_path / "t.csv").write_text(text)
    assert read(tmp_path / "t.csv").mentions["mention"].to_list() == names


def test_papers_are_counted_by_any_of_their_ids():
    rows = [
        ("7", None, "10.1000/a"),
        ("7", None, None),
        (None, "PMID:9", "10.1000/b"),
        (None, "9", None),
        ("NA", None, None),
        ("NA", None, None),
    ]
    frame = pl.DataFrame(rows, ["paper_id", "pmid", "doi"], orient="row").with_columns(software=pl.lit("R"))
    assert resolve(frame).run["counts"]["documents"] == 4
    with pytest.raises(SamewareError, match="no column named 'Studdy'"):
        resolve(frame, column=["docid=Studdy"])


def test_json_in_other_shapes(tmp_path):
    records = [{"mention": "R", key: "10.1000/a"} for key in ("DOI", "doi")]
    (tmp_path / "t.json").write_text(json.dumps({"name": "mine", "mentions": records}))
    assert read(tmp_path / "t.json").mentions.select("mention", "docid").rows() == [("R", "10.1000/a")] * 2
    (tmp_path / "t.json").write_text('{"software": {"0": "R", "1": "SPSS"}}')
    with pytest.raises(SamewareError, match="holds lists or objects"):
        read(tmp_path / "t.json")
