"""The files in results/ are what scripts/make_results.py makes today."""

import base64
import gzip
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from duel.output.plots import canvas

SCRIPT = runpy.run_path(str(Path(__file__).parent.parent / "scripts" / "make_results.py"))
RESULTS, COMMANDS = SCRIPT["RESULTS"], SCRIPT["COMMANDS"]
NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
PICTURES = [name for name in COMMANDS if name.endswith(".png")]
MOST_PIXEL_DISTANCE = 4
ADVICE = "results/ is stale: run scripts/make_results.py"


def unpacked(text):
    """A page with its tables as JSON: their packed bytes differ between builds of zlib."""
    packed = r'(?<=id="tables">)[^<]+'
    return re.sub(packed, lambda found: gzip.decompress(base64.b64decode(found[0])).decode(), text)


def same(fresh, stored):
    """Whether two texts are equal but for the last digits of floats."""
    words = [NUMBER.sub("#", text).split() for text in (fresh, stored)]
    numbers = [list(map(float, NUMBER.findall(text))) for text in (fresh, stored)]
    return words[0] == words[1] and numbers[0] == pytest.approx(numbers[1], rel=1e-10, abs=1e-10)


def same_content(fresh, stored):
    """Whether two pictures were drawn from the same words and figures, as their metadata says."""
    return same(*(Image.open(path).info.get("Description", "") for path in (fresh, stored)))


def pixel_distance(fresh, stored):
    """The mean difference of two pictures, from 0 to 255, when too blurred to show lettering."""
    one, other = (
        np.array(Image.open(path).convert("RGB").resize((8, 8), Image.Resampling.BILINEAR), float)
        for path in (fresh, stored)
    )
    return np.abs(one - other).mean()


def same_picture(fresh, stored):
    return same_content(fresh, stored) and pixel_distance(fresh, stored) < MOST_PIXEL_DISTANCE


def test_only_float_noise_is_forgiven():
    assert same("edge 0.0067, 0.0", "edge 0.006700000000000001, -1e-17")
    assert not same("edge 0.0067", "edge 0.00670001")
    assert not same("edge 0.0067", "edge -0.0067")
    assert not same("edge 0.0067", "loss 0.0067")


def test_every_stored_file_has_its_command():
    assert {path.name for path in RESULTS.glob("[!.]*")} == {*COMMANDS, *SCRIPT["SLOW_COMMANDS"]}, (
        ADVICE
    )


def test_the_readme_gives_the_stored_limit_for_each_number_of_players():
    readme = (RESULTS.parent / "README.md").read_text("utf-8")
    cells = re.findall(r"\| \[(\d+)\]\(results/([\w.-]+)\)(, simulated)?", readme)
    assert [name for _, name, _ in cells] == [
        "equilibrium.txt",
        *(f"players-{count}.txt" for count in range(3, 7)),
    ]
    for limit, name, dealt in cells:
        stored = (RESULTS / name).read_text("utf-8")
        assert re.match(rf"Stop at {limit}\b", stored)
        assert ("Not exact" in stored) == bool(dealt)
    assert "at 19" in stored


def test_the_readme_gives_the_stored_bounds_of_the_game_with_52_cards():
    readme = (RESULTS.parent / "README.md").read_text("utf-8")
    stored = (RESULTS / "chat-bot-turns.txt").read_text("utf-8")
    most, least = re.search(r"between -([\d.]+)% and -([\d.]+)%", stored).groups()
    assert f"[between {least}% and {most}%]" in readme


@pytest.mark.usefixtures("cli")  # for its plain 80-column terminal
@pytest.mark.parametrize("name", COMMANDS)
def test_stored_result_is_current(name, tmp_path):
    SCRIPT["make"](name, tmp_path)
    fresh, stored = tmp_path / name, RESULTS / name
    if name in PICTURES:
        assert same_picture(fresh, stored), ADVICE
    else:
        assert same(*(unpacked(path.read_text("utf-8")) for path in (fresh, stored))), ADVICE


@pytest.mark.parametrize("name", PICTURES)
def test_another_font_does_not_make_a_picture_stale(name, tmp_path, monkeypatch):
    monkeypatch.setattr(canvas, "families", lambda text: ["DejaVu Serif"])
    SCRIPT["make"](name, tmp_path)
    assert pixel_distance(tmp_path / name, RESULTS / name) > 0
    assert same_picture(tmp_path / name, RESULTS / name)


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_of_other_figures_is_stale(name, tmp_path, monkeypatch):
    # A second deck moves the figures a little, and the caption is made to hide it.
    monkeypatch.setitem(COMMANDS, name, f"{COMMANDS[name]} --decks 2")
    monkeypatch.setattr("duel.output.words.common.differences", lambda rules: {})
    SCRIPT["make"](name, tmp_path)
    assert "Standard rules" in " ".join(Image.open(tmp_path / name).info["Description"].split())
    assert not same_picture(tmp_path / name, RESULTS / name)


@pytest.mark.parametrize("name", PICTURES)
@pytest.mark.parametrize("spoil", [ImageOps.flip, lambda image: image.point(lambda _: 255)])
def test_wrong_pixels_are_stale_even_with_the_right_description(name, spoil, tmp_path):
    stored, metadata = Image.open(RESULTS / name), PngInfo()
    metadata.add_text("Description", stored.info["Description"])
    spoil(stored.convert("RGB")).save(tmp_path / name, pnginfo=metadata)
    assert same_content(tmp_path / name, RESULTS / name)
    assert not same_picture(tmp_path / name, RESULTS / name)
