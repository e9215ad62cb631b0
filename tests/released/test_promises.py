"""All that was released still works. Each folder here was written by the release that it names.

If one of these fails, someone's program or stored file would break. Mend the code, not the folder.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.released import record

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/answers.json"))
PROSE = ("notes", "answer", "prior", "presets")  # the wording of sentences may change

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def pinned(release, name):
    return json.loads((release / f"{name}.json").read_text())


def check_kept(then, now, place="the document"):
    """Every key is still there, with its value. New keys are allowed."""
    if isinstance(then, dict):
        assert then.keys() <= now.keys(), place
        for key, value in then.items():
            if key in PROSE:
                assert type(now[key]) is type(value), f"{place}: {key}"
            else:
                check_kept(value, now[key], f"{place}: {key}")
    elif isinstance(then, list):
        assert len(then) == len(now), place
        for index, (old, new) in enumerate(zip(then, now, strict=True)):
            check_kept(old, new, f"{place}: {index}")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=1e-9, abs=1e-11), place
    else:
        assert now == then, place


@each_release
def test_every_command_and_flag_is_kept(release):
    today = record.commands()
    for command, entries in pinned(release, "commands").items():
        assert entries.keys() <= today[command].keys(), command
        for key, now in today[command].items():
            then = entries.get(key, {**now, "required": False})
            assert now["takes a value"] == then["takes a value"], (command, key)
            assert now["required"] <= then["required"], (command, key)
            assert now["repeats"] >= then["repeats"], (command, key)


@each_release
def test_every_library_name_and_signature_is_kept(release):
    today = record.library()
    for name, then in pinned(release, "library").items():
        now = today[name]
        assert set(then["attributes"]) <= set(now["attributes"]), name
        by_place = [each for each in then["parameters"] if each[1].startswith("POSITIONAL")]
        assert [each[:2] for each in now["parameters"][: len(by_place)]] == [
            each[:2] for each in by_place
        ], name
        defaults = {parameter: default for parameter, _, default in now["parameters"]}
        for parameter, _, default in then["parameters"]:
            assert default in (None, defaults.pop(parameter)), (name, parameter)
        assert None not in defaults.values(), f"{name} needs an argument that it did not"


@pytest.mark.parametrize(
    ("release", "line"),
    [(release, line) for release in RELEASES for line in pinned(release, "answers")],
    ids=lambda part: getattr(part, "name", part),
)
def test_every_key_and_number_is_kept(release, line, cli, tmp_path):
    record.write_inputs(tmp_path)
    for name in record.CHECKPOINTS:
        shutil.copy(release / name, tmp_path)
    run = cli(f"{line} --json", stdin=record.TYPED)
    assert run.stdout, run.stderr
    now = {"status": run.code, "document": record.shortened(json.loads(run.stdout))}
    check_kept(pinned(release, "answers")[line], now)


@pytest.mark.parametrize("now", [{}, {"edge": [0.6]}, {"edge": []}])
def test_a_broken_promise_is_caught(now):
    with pytest.raises(AssertionError):
        check_kept({"edge": [0.5]}, now)
