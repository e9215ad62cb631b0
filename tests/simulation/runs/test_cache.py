import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import duel
from duel.simulation.runs import cache

pytestmark = pytest.mark.usefixtures("cache_folder")
KEY = {"game": "small", "sizes": [1, 2]}
ARRAYS = {"chances": np.linspace(0, 1, 6).reshape(2, 3), "file": np.array([True, False])}


def is_whole(found):
    return found.keys() == ARRAYS.keys() and all(
        found[name].dtype == array.dtype and np.array_equal(found[name], array)
        for name, array in ARRAYS.items()
    )


def test_arrays_come_back_for_the_same_key_alone():
    assert cache.recall(KEY) is None
    cache.keep(KEY, ARRAYS)
    assert is_whole(cache.recall(dict(reversed(KEY.items()))))
    assert cache.recall(KEY | {"game": "large"}) is None


def test_an_entry_serves_a_copy_of_the_code_but_outlives_no_change_to_it(tmp_path):
    copy = tmp_path / "copy" / "duel"
    shutil.copytree(Path(duel.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))

    def found_by_the_copy():
        script = f"from duel.simulation.runs import cache; print(cache.recall({KEY}) is not None)"
        output = subprocess.check_output([sys.executable, "-c", script], cwd=copy.parent)
        return output.strip() == b"True"

    cache.keep(KEY, ARRAYS)
    assert found_by_the_copy()
    with (copy / "casino" / "__init__.py").open("a") as module:
        module.write("EDITED = True\n")
    assert not found_by_the_copy()


def test_damage_to_any_byte_is_a_miss_or_harmless():
    cache.keep(KEY, ARRAYS)
    path = cache.entries()[0].path
    whole = path.read_bytes()
    for at, byte in enumerate(whole):
        for damaged in (whole[:at], whole[:at] + bytes([byte ^ 0x11]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            found = cache.recall(KEY)
            assert found is None or is_whole(found)


def test_a_large_array_that_a_damaged_header_cuts_short_is_a_miss():
    cache.keep(KEY, {"large": np.arange(90_000)})
    path = cache.entries()[0].path
    path.write_bytes(path.read_bytes().replace(b"(90000,)", b"(10000,)"))
    assert cache.recall(KEY) is None


def test_a_file_under_another_entrys_name_is_a_miss():
    cache.keep(KEY, ARRAYS)
    cache.keep({}, {"other": np.ones(1)})
    one, other = (entry.path for entry in cache.entries())
    one.replace(other)
    assert cache.recall(KEY) is cache.recall({}) is None


def test_objects_are_never_pickled():
    with pytest.raises(ValueError, match="pickle"):
        cache.keep(KEY, {"objects": np.array([{}])})
    assert not cache.entries()


def test_a_folder_that_cannot_be_written_is_a_miss(cache_folder):
    cache_folder.write_text("a file is in the way")
    cache.keep(KEY, ARRAYS)
    assert cache.recall(KEY) is None
    assert cache.entries() == []


def test_turned_off_it_neither_reads_nor_writes(monkeypatch):
    cache.keep(KEY, ARRAYS)
    monkeypatch.setenv("DUEL_NO_CACHE", "1")
    cache.keep({}, ARRAYS)
    assert cache.recall(KEY) is None
    assert len(cache.entries()) == 1


@pytest.mark.parametrize("bound", ["bytes", "entries"])
def test_the_entry_unused_for_longest_makes_room(cache_folder, bound):
    for number in range(3):
        cache.keep({"number": number}, ARRAYS)
        os.utime(cache.entries()[0].path, (number, number))
    room = cache.MAX_BYTES - sum(entry.size for entry in cache.entries())
    for number, size in enumerate([room] if bound == "bytes" else [0] * (cache.MAX_ENTRIES - 3)):
        with open(cache_folder / f"duel-{number:032x}.npz", "wb") as newer:
            newer.truncate(size)  # a hole, which takes no room on the disk
    cache.recall({"number": 0})
    cache.keep({"number": 3}, ARRAYS)
    assert [n for n in range(4) if cache.recall({"number": n})] == [0, 2, 3]


def test_many_threads_keep_and_recall_at_once(cache_folder):
    def keep_and_recall(number):
        cache.keep({"number": number % 3}, ARRAYS)
        return is_whole(cache.recall({"number": number % 3}))

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(keep_and_recall, range(24)))
    assert len(list(cache_folder.iterdir())) == 3
