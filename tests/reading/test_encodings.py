"""Short files in which a name or two is all that tells the encoding."""

import pytest

from duel.core.errors import DuelError
from duel.reading.tables.text import decoded

NAMES = {
    "cp1252": "Núñez,Ève,Óscar,María,Zoé,Conceição,Määttä,Þórður,Größe,£10,½,×,«à»,Bob……",
    "cp1251": "Иван,Мария,Ольга,Сергей,Анна К.,Олексій,камень,Игрок1",
    "gbk": "张伟,王芳,李娜,小明,李四,欧阳娜娜,剪刀,玩家1",
}
CASES = [(encoding, name) for encoding, names in NAMES.items() for name in names.split(",")]


@pytest.mark.parametrize(("encoding", "name"), CASES)
@pytest.mark.parametrize(
    "form",
    ["player,cards\nBob,A 5\n{0},10 7\n", ";{0}\nBob;-1", "x|{0}", "{0},10 7\nBob,9 9\n" * 20],
)
def test_one_name_is_enough(encoding, name, form):
    text = form.format(name)
    for saved_as in (encoding, "utf-8", "utf-16"):
        assert decoded("a.csv", text.encode(saved_as)).lines().read() == text


@pytest.mark.parametrize("encoding", NAMES)
def test_names_may_come_after_megabytes(encoding):
    text = "Bob,10 7\n" * 250_000 + NAMES[encoding]
    assert decoded("a.csv", text.encode(encoding)).lines().read().endswith(NAMES[encoding])


@pytest.mark.parametrize("start", ["\x1b[1mBob\x1b[0m", "+AGE- ~{ab~}", "OTTO", "# coding: cp1251"])
@pytest.mark.parametrize("name", ["Bob", "Zoë"])
def test_ascii_and_utf_8_are_not_taken_for_what_they_resemble(start, name):
    text = f"{start}\n{name},10 7\n"
    assert decoded("a.csv", text.encode()).lines().read() == text


def test_a_file_of_two_encodings_is_refused():
    with pytest.raises(DuelError, match="mixes UTF-8"):
        decoded("a.csv", "Zoë\n".encode("utf-8-sig") + "José\n".encode("cp1252"))
