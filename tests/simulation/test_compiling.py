"""Kept machine code: it is used when it is right, and is never in the way."""

import importlib
import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from duel.core.status import announce, listening
from duel.simulation.compiling import compiled

HEADER = "from duel.simulation.compiling import compiled, inner\n"
POINT = "from typing import NamedTuple\nclass Point(NamedTuple):\n    x: int\n    y: int\n"
FILES = {
    "kernel": f"{HEADER}from toy.part import part\nfrom toy.point import Point\n"
    "@compiled\ndef whole(point): return part(point.x)\n"
    "answer = whole(Point(x=2, y=5))\n",
    "part": f"{HEADER}from toy.sizes import ADD, SIZE, TABLE\n@inner\n"
    "def part(x): return SIZE * x + TABLE[0] + ADD[0]\n",
    "point": POINT,
    "sizes": "import numpy\nSIZE = 21\nTABLE = numpy.array([0, 1])\nADD = (0, 2)\n",
}


class Toy:
    """A small package with a kernel."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys
        folder.mkdir()
        for name, text in FILES.items():
            (folder / f"{name}.py").write_text(text)

    def edit(self, old, new):
        for file in self.folder.glob("*.py"):
            file.write_text(file.read_text().replace(old, new))

    def kept(self, pattern="*.nb[ic]"):
        return list(self.folder.rglob(pattern))

    def run(self):
        """Import it afresh. Return the kernel's answer, and whether that came from kept code."""
        importlib.invalidate_caches()
        try:
            answer = importlib.import_module("toy.kernel").answer
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
                del sys.modules[name]
        log = self._capsys.readouterr().out
        return answer, "data loaded" in log and "data saved" not in log


@pytest.fixture
def toy(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "DEBUG_CACHE", 1)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    return Toy(tmp_path / "toy", capsys)


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [
        pytest.param("SIZE * x", "SIZE + x", 23, id="a part"),
        pytest.param("SIZE = 21", "SIZE = 22", 44, id="a number"),
        pytest.param("[0, 1]", "[3, 1]", 45, id="an array"),
        pytest.param("(0, 2)", "(4, 2)", 46, id="a tuple"),
        pytest.param("x: int\n    y: int", "y: int\n    x: int", 42, id="the order of fields"),
        pytest.param("Point", "Spot", 42, id="a class's name"),
    ],
)
def test_a_change_in_another_file_is_compiled_and_kept_in_place_of_the_old(toy, old, new, answer):
    assert toy.run() == (42, False)
    toy.edit(old, new)
    assert [toy.run(), toy.run()] == [(answer, False), (answer, True)]
    assert len(toy.kept()) == 2


def test_code_that_numba_kept_by_itself_for_a_name_that_is_gone_is_not_in_the_way(toy):
    toy.edit("@compiled", "@__import__('numba').njit(cache=True)")
    assert [toy.run(), toy.run()] == [(42, False), (42, True)]
    toy.edit("@__import__('numba').njit(cache=True)", "@compiled")
    toy.edit("Point", "Spot")
    assert [toy.run(), toy.run()] == [(42, False), (42, True)]


def test_compiling_is_announced_and_then_the_step_that_it_held_up(toy):
    heard = []
    with listening(heard.append):
        announce("Dealing")
        toy.run()
        toy.run()  # from kept code
        numba.njit(lambda: 1)()  # not a kernel of ours
    assert heard == ["Dealing", "Compiling, which is needed only the first time", "Dealing"]


def garbled(kept):
    """With wrong bytes in the machine code if there is any, where numba would notice nothing."""
    at = kept.index(b"\x7fELF") + 64 if b"\x7fELF" in kept else len(kept) // 2
    return kept[:at] + bytes(byte ^ 0x55 for byte in kept[at : at + 200]) + kept[at + 200 :]


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize(
    "spoil",
    [lambda kept: b"", lambda kept: kept[: len(kept) // 2], garbled],
    ids=["empty", "cut short", "garbled"],
)
def test_a_damaged_file_is_made_again(toy, pattern, spoil):
    toy.run()
    (file,) = toy.kept(pattern)
    file.write_bytes(spoil(file.read_bytes()))
    assert [toy.run(), toy.run()] == [(42, False), (42, True)]


def test_a_file_that_can_be_neither_read_nor_deleted_is_passed_over(toy):
    toy.run()
    (index,) = toy.kept("*.nbi")
    index.unlink()
    index.mkdir()
    assert toy.run() == (42, False)


def answer_of_a_new_process(toy, first="pass", **variables):
    script = f"import numba; {first}; from toy.kernel import answer; print(answer)"
    command, env = [sys.executable, "-B", "-c", script], os.environ | variables
    return int(subprocess.check_output(command, cwd=toy.folder.parent, env=env))


def test_kernels_run_where_no_folder_can_be_written(toy):
    (toy.folder / "__pycache__").write_text("a file, so that no folder can be made here")
    nowhere = str(toy.folder / "__pycache__" / "home")
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], nowhere)
    assert (answer_of_a_new_process(toy, **folders), toy.kept()) == (42, [])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_kernels_run_where_the_disk_is_full(toy):
    room_for_the_index = "from resource import *; setrlimit(RLIMIT_FSIZE, (3_000, 3_000))"
    answer = answer_of_a_new_process(toy, room_for_the_index, NUMBA_CACHE_DIR=str(toy.folder))
    assert (answer, toy.kept()) == (42, [])


def test_numba_still_lets_its_reference_counting_be_turned_off():
    """The option is private. It is in force if a kernel cannot make an array."""

    def make():
        return np.empty(3).size

    assert numba.njit(make)() == 3
    with pytest.raises(numba.TypingError, match="empty"):
        compiled(make)()
