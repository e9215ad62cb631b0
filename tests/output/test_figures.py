"""A result's `plot()`: the saved picture, as a figure that is the caller's own."""

import io
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import duel
from duel import casino
from duel.output.plots.canvas import save_figure

pytestmark = pytest.mark.filterwarnings("error")
SMALL = duel.Rules(cards={"1..4": 3}, ace_bonus=0, target=7, start_cards=1)
RESULTS = {
    "match": lambda: duel.matrix(rules=SMALL, first_to=3),
    "reply": lambda: duel.respond(5, rules=SMALL),
    "sweep": lambda: duel.compare([SMALL], vary={"tie": "draw,first", "target": "6..7"}),
    "population": lambda: duel.rank(rules=SMALL, evolve=True),
    "population at rest": lambda: duel.rank({"_a": 5, "$b^$": 5}, rules=SMALL, evolve=True),
    "casino": lambda: casino.chart(rules=casino.Rules(decks="inf"), hit_stand_only=True),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_the_figure_looks_like_the_saved_picture(kind, tmp_path):
    result = RESULTS[kind]()
    save_figure(result.plot(), tmp_path / "saved.png")
    figure = result.plot()
    assert isinstance(figure, Figure)
    saved, shown = (
        Image.open(tmp_path / "saved.png"),
        Image.open(io.BytesIO(figure._repr_png_()[0])),
    )
    assert shown.size == pytest.approx(saved.size, abs=1)
    one, other = (np.array(image.convert("L").resize((60, 60)), float) for image in (saved, shown))
    assert np.abs(one - other).mean() < 1


def test_a_result_without_a_picture_says_so():
    with pytest.raises(duel.DuelError, match=r"Outcomes.* has no picture"):
        duel.outcomes(5, rules=SMALL).plot()


def test_the_callers_matplotlib_is_left_alone(tmp_path):
    program = (
        "import duel, matplotlib, sys; matplotlib.use('pdf');"
        "before = dict(matplotlib.rcParams); duel.matrix(17).plot();"
        "assert dict(matplotlib.rcParams) == before and 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=tmp_path)
    assert not list(tmp_path.iterdir())
