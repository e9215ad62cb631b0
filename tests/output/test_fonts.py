"""Names in other scripts, and the backend that a notebook passes on."""

import os
import subprocess
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from duel.output.plots import canvas
from duel.output.plots.canvas import drawing, labels, save_figure

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def installed(monkeypatch):
    """The system's font files: none, until a test adds one."""
    files = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: files)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", font_manager.fontManager.ttflist[:])
    canvas.family_with.cache_clear()
    canvas._installed.cache_clear()
    yield files
    canvas.family_with.cache_clear()
    canvas._installed.cache_clear()


def font_with(letter, path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 800))
    pen.lineTo((800, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "letter"], pen.glyph())
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(letter): "letter"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Peaks", "styleName": "Regular", "psName": "Peaks"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


def draw(path, name):
    with drawing("Title", "Lead") as figure:
        figure.text(0, 0, name)
    save_figure(figure, path)
    return path.read_bytes()


def test_an_installed_font_draws_what_the_usual_one_lacks(installed, tmp_path, capsys):
    (tmp_path / "damaged.ttf").write_text("no font")
    installed += [str(tmp_path / "damaged.ttf"), font_with("李", tmp_path / "peaks.ttf")]
    assert b'href="#Peaks' in draw(tmp_path / "a.svg", "李 Иван")
    draw(tmp_path / "a.png", "李 Иван")
    assert not capsys.readouterr().err


@pytest.mark.parametrize("kind", ["png", "pdf"])
def test_letters_that_no_font_has_are_explained(installed, tmp_path, capsys, kind):
    draw(tmp_path / f"a.{kind}", "张伟")
    assert capsys.readouterr().err.count("no installed font") == 1
    assert labels(["张伟", "王芳", "Иван"]) == ["张伟 [1]", "王芳 [2]", "Иван"]


def test_svg_leaves_them_to_the_viewer(installed, tmp_path, capsys):
    assert ">张伟 &lt;</text>" in draw(tmp_path / "a.svg", "张伟 <").decode()
    assert b"</text>" not in draw(tmp_path / "b.svg", "Иван")
    assert not capsys.readouterr().err


def python(backend, *arguments):
    environment = {**os.environ, "MPLBACKEND": backend}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True)


@pytest.mark.parametrize("backend", ["module://matplotlib_inline.backend_inline", "no such"])
def test_the_command_ignores_a_notebooks_backend(tmp_path, backend):
    run = python(backend, "-m", "duel", "matrix", "17", "--plot", tmp_path / "a.png")
    assert (run.returncode, run.stderr) == (0, b"")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_library_leaves_the_backend_alone(tmp_path):
    script = (
        "import duel, duel.output.plots.canvas as canvas, matplotlib, os, pathlib, sys;"
        "canvas.save_figure(duel.matrix('17').plot(), pathlib.Path(sys.argv[1]));"
        "print(matplotlib.get_backend(), os.environ['MPLBACKEND'])"
    )
    assert python("svg", "-c", script, tmp_path / "a.png").stdout.split() == [b"svg", b"svg"]
