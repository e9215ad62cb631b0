"""Files in which a name or two is all that tells the encoding."""

import pytest

import duel
from duel import casino
from duel.casino.charts import ROWS
from duel.casino.reading.chart import read_chart
from duel.casino.reading.indices import read_indices
from duel.core.errors import DuelError
from duel.game.rules import Rules
from duel.reading.logs.log import read_log
from duel.reading.tables.text import decoded

NAMES = {
    "cp1252": "Núñez,Ève,Óscar,María,Zoé,Conceição,Määttä,Þórður,Größe,Bob……",
    "cp1251": "Иван,Мария,Ольга,Сергей,Анна К.,Олексій,камень,Игрок1",
    "gbk": "张伟,王芳,李娜,小明,李四,欧阳娜娜,剪刀,玩家1",
}
CASES = [(encoding, name) for encoding, names in NAMES.items() for name in names.split(",")]
FORMS = ["player,cards\nBob,A 5\n{0},10 7\n", ";{0}\nBob;-1", "x|{0}", "{0},10 7\nBob,9 9\n" * 20]


def read_back(text, encoding):
    return decoded("a.csv", text.encode(encoding)).lines().read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_always_read_as_written(encoding):
    for text in (form.format(name) for form in FORMS for _, name in CASES):
        assert read_back(text, encoding) == text


@pytest.mark.parametrize("name", NAMES["cp1252"].split(","))
def test_one_western_name_is_enough(name):
    for text in (form.format(name) for form in FORMS):
        assert read_back(text, "cp1252") == text


@pytest.mark.parametrize("encoding", NAMES)
def test_names_may_come_after_megabytes(encoding):
    text = "Bob,10 7\n" * 250_000 + NAMES[encoding]
    assert read_back(text, encoding).endswith(NAMES[encoding])


@pytest.mark.parametrize(("encoding", "name"), CASES)
def test_a_wrong_guess_changes_no_hand(tmp_path, encoding, name):
    def hands(saved_as):
        (tmp_path / "a.csv").write_text(FORMS[0].format(name), saved_as)
        return list(read_log(tmp_path / "a.csv", Rules()).players.values())

    assert hands(encoding) == hands("utf-8")


READERS = {  # each kind of file whose reader keeps notes, and a line that it refuses
    "log": (lambda path: read_log(path, Rules()).notes, "player,cards\nBob,10 7\n", "Bob,9 X"),
    "payoffs": (lambda path: duel.equilibrium(matrix=path).notes, ",a,b\na,1,3\nb,3,0\n", "c,1,?"),
    "indices": (lambda path: read_indices(path, casino.Rules())[1], "12 v 3: 2\n", "12 v X: 2"),
    "chart": (
        lambda path: read_chart(path, casino.Rules()).notes,
        "hand,2,3,4,5,6,7,8,9,10,A\n" + "".join(f"{row}{',H' * 10}\n" for row in ROWS),
        "hard 16" + ",S" * 10,
    ),
}


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize(("encoding", "times"), [("cp1252", 1), ("utf-8", 0), ("utf-16", 0)])
def test_a_guess_is_named_in_the_notes_or_the_refusal(tmp_path, caplog, kind, encoding, times):
    notes_of, text, bad = READERS[kind]
    path = tmp_path / "a.csv"
    path.write_text(f"# By José\n{text}", encoding)
    assert " ".join(notes_of(path)).count("was guessed: windows-1252") == times
    path.write_text(f"# By José\n{text}{bad}\n", encoding)
    with pytest.raises(DuelError) as refused:
        notes_of(path)
    assert str(refused.value).count("was guessed: windows-1252") == times
    assert not caplog.text


def test_a_guess_at_rules_or_a_duel_chart_gets_one_warning(tmp_path, caplog):
    rules, chart = tmp_path / "rules.toml", tmp_path / "chart.csv"
    rules.write_text("# By José\ntarget = 12\n", "cp1252")
    chart.write_text("# By José\nhand,stand\nany,stand\n", "cp1252")
    duel.matrix([chart], rules=rules)
    for path in rules, chart:
        assert caplog.text.count(f"{path} was guessed: windows-1252") == 1


@pytest.mark.parametrize(
    "text", [",a,b\na,£40,£12\nb,2,-4\n", "-7,¼\n-7,-5\n", "½;-6\n¼;-4\n", "3\t26\xa0€\n2\t-7\n"]
)
def test_payoffs_garbled_by_a_wrong_guess_are_not_taken_for_names(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, "cp1252")
    with pytest.raises(DuelError, match=r"may be payoffs with a sign.*save the file as UTF-8"):
        duel.equilibrium(matrix=tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1251", ("камень", "ножницы", "бумага")), ("gbk", ("张伟", "王芳", "李娜"))],
)
def test_three_names_of_another_script_name_a_table(tmp_path, encoding, names):
    text = ",{0},{1},{2}\n{0},0,1,-1\n{1},-1,0,1\n{2},1,-1,0\n".format(*names)
    (tmp_path / "a.csv").write_text(text, encoding)
    assert tuple(duel.equilibrium(matrix=tmp_path / "a.csv").first) == names


@pytest.mark.parametrize("start", ["\x1b[1mBob\x1b[0m", "+AGE- ~{ab~}", "OTTO", "# coding: cp1251"])
@pytest.mark.parametrize("name", ["Bob", "Zoë"])
def test_ascii_and_utf_8_are_not_taken_for_what_they_resemble(start, name):
    text = f"{start}\n{name},10 7\n"
    assert read_back(text, "utf-8") == text


def test_a_file_of_two_encodings_is_refused():
    with pytest.raises(DuelError, match="not text in one known encoding"):
        decoded("a.csv", "Zoë\n".encode("utf-8-sig") + "José\n".encode("cp1252"))
