"""Files in which a name or two is all that tells the encoding."""

import pytest

import duel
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


def test_a_refusal_names_an_encoding_that_was_guessed(tmp_path):
    path = tmp_path / "a.csv"
    for encoding, hints in ("cp1252", 1), ("utf-8", 0):
        path.write_text(";José;b\nJosé;1;3\nb;3;?\n", encoding)
        with pytest.raises(DuelError) as refused:
            duel.equilibrium(matrix=path)
        assert str(refused.value).count("not in windows-1252, save it as UTF-8") == hints


@pytest.mark.parametrize("start", ["\x1b[1mBob\x1b[0m", "+AGE- ~{ab~}", "OTTO", "# coding: cp1251"])
@pytest.mark.parametrize("name", ["Bob", "Zoë"])
def test_ascii_and_utf_8_are_not_taken_for_what_they_resemble(start, name):
    text = f"{start}\n{name},10 7\n"
    assert read_back(text, "utf-8") == text


def test_a_file_of_two_encodings_is_refused():
    with pytest.raises(DuelError, match="not text in one known encoding"):
        decoded("a.csv", "Zoë\n".encode("utf-8-sig") + "José\n".encode("cp1252"))
