"""Tables read the same however they were saved, or else get a message."""

import csv
import io
import json
import zipfile
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st
from openpyxl import Workbook

from duel.core.errors import DuelError
from duel.core.numbers import local_number
from duel.reading.cells import plain
from duel.reading.tables import workbook
from duel.reading.tables.headed import find_table
from duel.reading.tables.search import NoHeader, read_file

COLUMNS = {"player": ["name"], "cards": ["cards held"], "total": []}
CLEAN = "player,cards\nZoë,10 7\nBob,A 5\n"
HANDS = [("Zoë", "10 7"), ("Bob", "A 5")]
OBJECTS = [{"player": player, "cards": cards.split()} for player, cards in HANDS]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "log.dat"

    def save(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def numbered(path, *names):
    table = find_table(read_file(path), COLUMNS, [("cards",), ("total",)])
    places = [table.columns[name] for name in names or ("player", "cards")]
    return [(line, tuple(cells[at].strip() for at in places)) for line, cells in table.rows()]


def hands(path, *names):
    return [cells for _, cells in numbered(path, *names)]


def parse_number(cell, **limit):
    return local_number(plain(cell), **limit)


def xlsx(*sheets):
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def zipped(**parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_encodings_and_line_ends(saved, encoding, end):
    assert hands(saved(CLEAN.replace("\n", end).encode(encoding))) == HANDS


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        "sep=:\n" + CLEAN.replace(",", ":"),
        "| **Player** | Cards |\n|:--|--:|\n| Zoë | 10 7 |\n| Bob | A 5 |",
        '"player", "cards"\n"Zoë" ,"10 7"\n"Bob", "A 5"',
        "Friday, late;;\nCards;;\n;;\n;CARDS_HELD ;Name\n;10 7;Zoë\n;;\n;A 5;Bob\n",
        ",player,,cards,note\n0,Zoë,,10 7,lucky\n1,Bob,,A 5\n",
        "# player,cards\nplayer,cards\n# a, b, c\nZoë,10 7\n#later\n// x\nBob,A 5\n",
        "player,cards\nZoë,10 7\n\nPlayer,Cards\n\ufeffplayer,cards\nBob,A 5\n\x1a",
        "player,cards\nZoë,10 7,\nBob,A 5,,\n",
        "#,player,cards,x,x\n#1,Zoë,10 7,,\n#2,Bob,A 5,,\n",
        "name,player,cards\na,Zoë,10 7\nb,Bob,A 5\n",
        f"```csv\n{CLEAN}```\n",
        json.dumps(OBJECTS),
        f"// Friday\n{json.dumps(OBJECTS)}",
        json.dumps({"tags": ["a"], "about": {"x": 1}, "log": {"hands": OBJECTS}}, indent=1),
        json.dumps({"player": ["Zoë", "Bob"], "cards": [[10, 7], ["A", 5]]}),
        json.dumps([["player", "cards"], *HANDS]),
        '{"player": "Zoë", "cards": "10 7"}\n\n{"x": null, "Cards": "A 5", "player": "Bob"}\n',
    ],
)
def test_layouts(saved, content):
    assert hands(saved(content)) == HANDS


def test_workbook_is_searched_for_the_header(saved):
    rows = [["Friday"], [], [None, "Name", "Total"], [None, "Zoë", 17], [], [None, "Bob", 20, "!"]]
    found = numbered(saved(xlsx([["Notes"]], rows)), "player", "total")
    assert found == [(4, ("Zoë", "17")), (6, ("Bob", "20"))]


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ('title\n\nplayer,cards,note\nZoë,10 7,"two\nlines"\n\nBob,A 5,"and\nmore"\n', [4, 7]),
        ('[\n{"player": "Zoë",\n"cards": "10 7"},\n{"player": "Bob", "cards": "A 5"}]', [2, 4]),
        ("\n\n".join(map(json.dumps, OBJECTS)), [1, 3]),
    ],
)
def test_line_numbers(saved, content, lines):
    assert numbered(saved(content)) == list(zip(lines, HANDS, strict=True))


@pytest.mark.parametrize("name", ["José", "Müller", "Søren", "Núñez", "O’Neil", "Þór", "€5"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("above", [0, 30_000])
def test_the_only_accent_may_end_the_file(saved, name, encoding, above):
    content = "cards,player\n" + "A 5,Bob\n" * above + f"10 7,{name}"
    assert hands(saved(content.encode(encoding)))[-1] == (name, "10 7")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("note", ["a, b, c, d", "note; if any", "p(cards|seen)"])
def test_marks_in_a_title_or_another_column_do_not_mislead(saved, separator, note):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("player", "cards", note), *HANDS])
    assert hands(saved("Friday; late, 2 players\n" + text.getvalue())) == HANDS


def test_a_lone_column_keeps_its_commas(saved):
    assert hands(saved('cards\n10,7\n"A,5"\n'), "cards") == [("10,7",), ("A,5",)]


def test_a_key_may_first_appear_late(saved):
    content = '{"cards": "10 7"}\n' * 300 + '{"cards": "A 5", "player": "Bob"}'
    assert hands(saved(content))[-2:] == [("", "10 7"), ("Bob", "A 5")]


def test_raw_rows_and_lines(saved):
    path = saved("x;2;3\r\né;H;S\r\n".encode("utf-16"))
    assert list(read_file(path).lines()) == ["x;2;3\n", "é;H;S\n"]
    table = find_table(read_file(path), {"x": []}, [("x",)])
    assert table.header == ["x", "2", "3"]
    assert list(table.rows()) == [(2, ["é", "H", "S"])]


def test_the_separator_is_the_one_that_makes_the_best_header(saved):
    content = "Friday; late\nplayer,cards,chance (cards|total)\nBob,A 5,1\n"
    assert hands(saved(content)) == [("Bob", "A 5")]


def test_a_second_table_is_refused_where_it_starts(saved):
    with pytest.raises(DuelError, match="line 2: This is a second table"):
        hands(saved('{"may": [{"cards": "10 7"}],\n"june": [{"cards": "A 5"}]}'))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("player,cards\nZoë,10,7\n", "line 2: This row has more cells"),
        ("player,cards,,\nZoë,10,7,\n", "line 2: This row has more cells"),
        ("player,cards,note\nBob,A 5,\nZoë,10,7,\n", "line 3: This row has more cells"),
        ("player;cards\nZoë;10;7\n", "line 2: This row has more cells"),
        ('player,cards,note\nZoë,10 7,"oh\nBob,A 5,\n', "line 2: A quotation mark"),
        ('player,cards,note\nZoë,10 7,"oh\nBob,A 5,"no\n', "line 2: A quotation mark"),
        pytest.param(CLEAN + "x" * 200_000, "line 4: A cell is longer", id="long"),
        ("cards,player,Cards\n", "line 1: Columns 1 and 3 both give cards"),
        (CLEAN + "cards,player\n10 7,Bob\n", "line 4: This header differs"),
        ('[{"cards": "A 5", "cards": "A 6"}]', "both give cards"),
        ("\nplayer,crads\n", "line 2: The header needs the columns cards, or total"),
        ('[{"cards": "A 5"},\n{"cards": }]', "line 2: This is not valid JSON"),
        ('{"cards": "A 5"}\n{"cards": "A 6"}\n{"car', "line 3: This is not valid JSON"),
        ('{"cards": "A 5"}\n7\n', "line 2: Each row must be an object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ("", "it is empty"),
        ("\ufeff \r\n", "it is empty"),
        (b"\xef\xbb\xbfplayer,cards\nZo\xeb,10 7\n", "not text in one known encoding"),
        (CLEAN.encode("utf-32"), "UTF-32. Save it as UTF-8"),
        (b"%PDF-1.7", "it is a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"\.xls"),
        (bytes(range(256)), "it is not text"),
        (b"PK\x03\x04 and no more", "damaged"),
        pytest.param(zipped(mimetype="spreadsheet"), r"\.ods", id="ods"),
        pytest.param(zipped(notes="hello"), "neither text nor", id="zip"),
    ],
)
def test_refusals(saved, content, message):
    with pytest.raises(DuelError, match=message) as refused:
        hands(saved(content))
    assert "log.dat" in str(refused.value)


def test_other_text_can_be_told_from_a_bad_table(saved):
    with pytest.raises(NoHeader):
        hands(saved("Bob drew 10, 7 and stood\n"))


def test_missing_files_folders_and_size_limits(saved, tmp_path):
    with pytest.raises(DuelError, match="no such file"):
        hands(tmp_path / "none.csv")
    with pytest.raises(DuelError, match="it is a folder"):
        hands(tmp_path)
    with pytest.raises(DuelError, match=r"over 0\.001 MB"):
        read_file(saved(CLEAN * 100), most_bytes=1000)
    book = io.BytesIO(xlsx([["cards"]]))
    with zipfile.ZipFile(book, "a") as archive:
        archive.writestr("xl/media/image1.png", b"")
        archive.getinfo("xl/media/image1.png").file_size = workbook.MAX_UNPACKED_BYTES
    with pytest.raises(DuelError, match="unpacks to over"):
        hands(saved(book.getvalue()))


CELLS = st.text('ab1 ,;|\t"\né', max_size=6).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;\t|"))
def test_whatever_csv_writes_reads_back(saved, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("player", "cards"), *rows])
    assert hands(saved(text.getvalue())) == rows


@given(
    st.sampled_from(["", "player,cards\n", '{"cards":', "[{"]),
    st.text('{}[]",:;\n\r#1a\0 ', max_size=20),
)
def test_nonsense_is_read_or_refused(saved, start, rest):
    try:
        found = hands(saved(start + rest), "cards")
    except DuelError as error:
        found = str(error)
    assert isinstance(found, list) or "log.dat" in found


@pytest.mark.parametrize(
    "cell", ["0.5", "0,5", ",5", "0,500", "50%", "50,0\xa0%", "1/2", "½", "'0.5", '="0.5"', "5E-01"]
)
def test_a_half(cell):
    assert parse_number(cell) == Fraction(1, 2)


def test_a_fraction_may_have_more_digits_than_int_reads():
    assert local_number("1" + "0" * 5000 + "/4" + "0" * 5000) == Fraction(1, 4)


def test_thousands():
    assert parse_number("1.234,5") == parse_number("1,234.5") == parse_number("1 234,5") == 1234.5
    assert parse_number("−1,000,000") == -(10**6)
    assert parse_number("1,000", most=1) == 1
    with pytest.raises(DuelError, match=r"could be 1\.234 or 1234"):
        parse_number("1,234")


@pytest.mark.parametrize("cell", ["", "nan", "inf", "1/0", "1,2,3", "1_0", "1e99999", "2-Jan"])
def test_not_numbers(cell):
    assert parse_number(cell) is None
