"""All that was released still works. Each folder here was written by the release that it names.

If one of these fails, someone's program or stored file would break. Mend the code, not the folder.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.released import record, usage
from tests.released.usage import EXACT, FITTED, SHAPE

HERE = Path(__file__).parent
(RELEASE,) = (path.parent for path in HERE.glob("*/answers.json"))
PROSE = dict.fromkeys(("notes", "answer", "prior", "presets"), SHAPE)  # wording may change

# Figures that the release had wrong, as the changelog says. Other tests hold the right ones.
CORRECTED = {
    "casino indices --decks 1": SHAPE,
    "casino indices --decks 1 --indices indices.txt": SHAPE,
}
DEALT_AGAIN = ("casino.json",)  # checkpoints that were played by those figures


def pinned(name):
    return json.loads((RELEASE / f"{name}.json").read_text())


ANSWERS = pinned("answers")


def check_kept(then, now, tolerance, place="the answer"):
    """Every key is still there, with its value. New keys are allowed."""
    by_key = tolerance if isinstance(tolerance, dict) else {"": tolerance}
    within = by_key[""]
    if isinstance(then, dict):
        assert then.keys() <= now.keys(), place
        for key, value in then.items():
            inner = by_key | {"": (PROSE | by_key).get(key, within)}
            check_kept(value, now[key], inner, f"{place}: {key}")
    elif isinstance(then, list):
        assert isinstance(now, list), place
        assert within is SHAPE or len(then) == len(now), place
        for index, (old, new) in enumerate(zip(then, now, strict=False)):
            check_kept(old, new, by_key, f"{place}: {index}")
    elif within is SHAPE:
        assert None in (then, now) or isinstance(now, str) == isinstance(then, str), place
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=within, abs=within), place
    else:
        assert now == then, place


@pytest.fixture
def answer(cli, tmp_path):
    record.write_inputs(tmp_path)

    def run(line):
        done = cli(f"{line} --json", stdin=usage.TYPED)
        assert done.stdout, done.stderr
        return {"status": done.code, "document": record.shortened(json.loads(done.stdout))}

    return run


def test_every_command_and_flag_is_kept():
    today = record.commands()
    for command, entries in pinned("commands").items():
        assert entries.keys() <= today[command].keys(), command
        for key, now in today[command].items():
            then = entries.get(key, {**now, "required": False})
            assert now["takes a value"] == then["takes a value"], (command, key)
            assert now["required"] <= then["required"], (command, key)
            assert now["repeats"] >= then["repeats"], (command, key)


def test_every_library_name_and_signature_is_kept():
    today = record.library()
    for name, then in pinned("library").items():
        now = today[name]
        assert set(then["attributes"]) <= set(now["attributes"]), name
        by_place = [each[:2] for each in then["parameters"] if each[1].startswith("POSITIONAL")]
        assert [each[:2] for each in now["parameters"][: len(by_place)]] == by_place, name
        required = {parameter: needed for parameter, _, needed in now["parameters"]}
        for parameter, _, needed in then["parameters"]:
            assert required.pop(parameter) <= needed, (name, parameter)
        assert not any(required.values()), f"{name} needs an argument that it did not"


@pytest.mark.parametrize("line", usage.COMMANDS)
def test_a_command_keeps_its_keys_and_figures(line, answer):
    check_kept(ANSWERS[line], answer(line), CORRECTED.get(line, usage.COMMANDS[line]))


@pytest.mark.parametrize("call", usage.CALLS)
@pytest.mark.usefixtures("answer")
def test_a_call_keeps_its_value(call):
    check_kept(ANSWERS[call], record.value_of(call), usage.CALLS[call])


@pytest.mark.parametrize(
    "stored",
    [path for name in usage.STORED for path in sorted(HERE.glob(f"*/stored/{name}"))],
    ids=lambda path: f"{path.parts[-3]}/{path.name}",
)
def test_a_stored_file_opens_whole(stored, answer, tmp_path):
    shutil.copy(stored, tmp_path)
    line = usage.STORED[stored.name][1].format(stored.name)
    expected = ANSWERS[stored.name]
    if stored.name in DEALT_AGAIN:
        expected = answer(line.replace(f"--checkpoint {stored.name}", "--seed 5"))
    check_kept(expected, answer(line), FITTED if line.startswith("fit") else EXACT)


@pytest.mark.parametrize("name", usage.BOTS)
def test_a_bot_table_keeps_its_format(name, answer):
    answer(usage.BOTS[name].format(name))
    then, now = (json.loads(path.read_text()) for path in (RELEASE / "stored" / name, Path(name)))
    check_kept(then, now, EXACT)


@pytest.mark.parametrize("now", [{}, {"edge": [0.50001]}, {"edge": []}, {"edge": 0.5}])
def test_a_broken_promise_is_caught(now):
    with pytest.raises(AssertionError):
        check_kept({"edge": [0.5]}, now, EXACT)


@pytest.mark.parametrize("now", [{}, {"chart": {}}, {"chart": {"stand": "1"}}])
def test_a_changed_shape_is_caught(now):
    with pytest.raises(AssertionError):
        check_kept({"chart": {"stand": 0.5}}, now, SHAPE)
