"""The pictures: what they show, that it can be read, and how they are saved."""

import os
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.collections import PolyCollection

import duel
from duel.analyses.matrix import Matrix
from duel.analyses.tournament import Tournament
from duel.core.arrays import Grid
from duel.output.plots.canvas import labels, save_figure
from duel.output.plots.equilibrium import closest_part, plot_equilibrium
from duel.output.plots.matrix import plot_matrix
from duel.output.plots.playbook import plot_playbooks
from duel.output.plots.tournament import plot_tournament

pytestmark = pytest.mark.filterwarnings("error")


def made_up(rows, columns, cells):
    grid = Grid(tuple(map(str, rows)), tuple(map(str, columns)), np.array(cells, dtype=float))
    return Matrix(rules=duel.Rules(), edge=grid, win=grid, draw=grid, loss=grid)


def texts(artists):
    return [artist.get_text() for artist in artists]


def caption(figure):
    return " ".join(" ".join(texts(figure.texts)).split())


def framed(axes):
    (frames,) = (each for each in axes.collections if isinstance(each, PolyCollection))
    return {tuple(path.vertices[:4].mean(axis=0)[::-1]) for path in frames.get_paths()}


def test_the_standard_heatmap_shows_every_sign_and_the_answer():
    table = duel.matrix()
    figure = plot_matrix(table)
    axes, edge = figure.axes[0], table.edge.array
    written = {text.get_position(): text.get_text() for text in axes.texts}
    assert (written[9, 0], written[6, 1], written[1, 6]) == ("+65.4", "−0.30", "+0.30")
    mesh = axes.collections[0]
    colours = mesh.to_rgba(mesh.get_array())
    blueness = colours[..., 2] - colours[..., 0]
    assert (blueness[edge > 1e-9] > 0.1).all()
    assert (blueness[edge < -1e-9] < -0.1).all()
    assert not blueness.diagonal().any()
    assert framed(axes) == {(5, 5)}
    assert axes.get_ylabel() == "First player stops at"
    assert "Both players stop at 17." in caption(figure)
    assert "Standard rules" in caption(figure)


def test_a_mixed_equilibrium_is_framed_with_its_chances():
    table = made_up("abc", "xy", [[0.3, -0.1], [-0.5, -0.5], [-0.1, 0.0]])
    axes = plot_matrix(table).axes[0]
    assert framed(axes) == {(0, 0), (0, 1), (2, 0), (2, 1)}
    assert texts(axes.get_yticklabels()) == ["a (20%)", "b", "c (80%)"]


@pytest.mark.parametrize("shown", ["win", "draw", "loss"])
def test_chances_are_drawn_from_fractions(shown):
    table = duel.matrix("17", "18", fractions=True)
    (cell,) = texts(plot_matrix(table, shown).axes[0].texts)
    assert float(cell) == pytest.approx(100 * getattr(table, shown)["17", "18"], abs=0.05)


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 10), (15, 15), (100, 100)])
def test_no_lettering_overlaps_at_any_size(rows, columns):
    cells = (abs(np.arange(columns) - columns // 3) - abs(np.arange(rows) - 7)[:, None]) / 100
    axes, key = plot_matrix(made_up(range(rows), range(columns), cells)).axes
    assert len(axes.texts) == (cells.size if rows < 100 else 0)
    assert str(columns // 3) in texts(axes.get_xticklabels())  # the equilibrium keeps its name
    names = [*axes.get_xticklabels(), *axes.get_yticklabels(), axes.xaxis.label, axes.yaxis.label]
    boxes = [t.get_window_extent() for t in (*names, *key.get_yticklabels(), *axes.texts[:30])]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_names_stay_text(tmp_path):
    names = ["$\\frac{$", "友人", "a\x1b[0m\n\x00", "Привет <&>", "long/" * 200]
    save_figure(plot_matrix(made_up(names, names, np.eye(5))), tmp_path / "names.svg")
    assert "$\\frac{$ (20%)" in (tmp_path / "names.svg").read_text(encoding="utf-8")
    assert labels(names)[1:4] == ["友人", "a\\x1b[0m\\n\\x00", "Привет <&>"]


def test_long_names_are_shortened_but_stay_distinct():
    short = labels([f"{'a' * 50}{middle}{'z' * 50}" for middle in "12"])
    assert len(set(short)) == 2
    assert max(map(len, short)) <= 30


def test_alike_seats_share_one_set_of_bars():
    result = duel.equilibrium("16..18", fractions=True)
    _, _, bars = plot_equilibrium(result).axes
    assert texts(bars.texts) == ["+1.78", "0", "+0.67"]


def test_each_seat_is_sure_of_its_value():
    result = duel.equilibrium("16..19", rules=duel.Rules(tie="second"))
    figure = plot_equilibrium(result)
    floors = [min(bar.get_width() for bar in axes.patches) for axes in figure.axes[2:]]
    assert floors == pytest.approx([result.value, -result.value])
    assert 'tie = "second"' in caption(figure)


def reply_chart(result):
    return plot_playbooks([result.strategy], result.rules, "The reply")


def letters(axes, row):
    return "".join(text.get_text() for text in axes.texts if text.get_position()[1] == row)


def test_the_solved_game_is_drawn_as_its_chart():
    result = duel.equilibrium(over="all")
    figure = plot_equilibrium(result)
    (axes,) = figure.axes
    assert texts(axes.get_xticklabels()) == [str(total) for total in range(4, 22)]
    assert texts(axes.get_yticklabels()) == ["hard", "soft"]
    assert (letters(axes, 0), letters(axes, 1)) == ("H" * 13 + "S" * 5, "H" * 7 + "S" * 3)
    assert axes.collections[1].get_offsets().round().tolist() == [[18 - 4, 1]]
    assert "Stand on hard 17 or more and on soft 19 or more." in caption(figure)
    assert result.playbooks["first"].exceptions[0].row.hand_text() in texts(figure.texts)


def test_a_mixed_total_has_a_letter_of_its_own():
    result = duel.respond("17")
    rule = tuple(row._replace(stand=row.stand / 4) for row in result.strategy.rule)
    mixed = replace(result, strategy=replace(result.strategy, rule=rule))
    figure = reply_chart(mixed)
    assert letters(figure.axes[0], 0) == "H" * 13 + "M" * 5
    assert "M (grey)" in caption(figure)


def test_each_seat_has_a_chart_and_a_hundred_sights_stay_legible():
    die = {"cards": dict.fromkeys(range(1, 101), 1), "decks": "inf", "ace_bonus": 0}
    rules = duel.Rules(**die, target=100, start_cards=1, tie="first", second_sees="total")
    figure = plot_equilibrium(duel.equilibrium(over="all", rules=rules))
    first, second = figure.axes
    assert letters(first, 0) == "HS"
    assert texts(second.get_yticklabels())[-1] == "bust"
    assert "draw until you beat that total" in caption(figure)
    words = [*figure.texts, *second.texts, *second.get_xticklabels(), *second.get_yticklabels()]
    boxes = [text.get_window_extent() for text in words]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_many_card_sights_are_sampled():
    rules = duel.Rules(target=12, ace_bonus=0, second_sees="cards")
    figure = reply_chart(duel.respond("9", rules=rules, seat="second"))
    names = texts(figure.axes[0].get_yticklabels())
    assert (len(names), names[0], names[-1]) == (25, "cards 1 1", "bust")
    assert "a sample: 25 of" in caption(figure)


def test_a_game_with_no_choice_is_still_drawn():
    figure = plot_equilibrium(duel.equilibrium(over="all", rules=duel.Rules(max_cards=2)))
    assert "no exceptions" in caption(figure)
    assert not figure.axes


def test_the_tournament_shows_its_worst_error():
    errors = made_up([16, 17], [16, 17], [[0.4, -0.01], [-250, 1.26]]).edge
    grids = dict.fromkeys(("edge", "stderr", "low", "high", "exact", "errors"), errors)
    facts = {"hands": 5000, "seed": 3, "agrees": False, "interrupted": True}
    result = Tournament(rules=duel.Rules(), rows=errors.rows, columns=errors.rows, **grids, **facts)
    figure = plot_tournament(result)
    assert texts(figure.axes[0].texts) == ["+0.4", "0.0", "−250", "+1.3"]
    assert framed(figure.axes[0]) == {(1, 0)}
    assert "DISAGREE" in caption(figure)
    assert "Interrupted after 5,000 hands" in caption(figure)
    assert "DISAGREE" not in caption(plot_tournament(replace(result, agrees=True)))


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_bytes_depend_on_neither_the_date_nor_the_settings(tmp_path, monkeypatch, name, start):
    table, path = made_up("a", "b", [[0.1]]), tmp_path / name
    save_figure(plot_matrix(table), path)
    before = path.read_bytes()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with rc_context({"text.usetex": True, "figure.facecolor": "red", "savefig.dpi": 10}):
        save_figure(plot_matrix(table), path)
    assert before.startswith(start)
    assert path.read_bytes() == before


@pytest.mark.parametrize(("name", "cause"), [("a.gif", "extension"), ("no/a.png", "no folder")])
def test_a_bad_path_is_refused(cli, tmp_path, name, cause):
    run = cli("matrix 17 --plot", name)
    assert run.code == 2
    assert cause in run.stderr
    assert not list(tmp_path.iterdir())


def test_an_unwritable_home_makes_no_noise(tmp_path):
    (tmp_path / "file").touch()  # nobody can make a folder inside a file, not even root
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("MPL", "XDG", "DISPLAY"))}
    done = subprocess.run(
        [sys.executable, "-m", "duel", "matrix", "17", "--plot", tmp_path / "a.pdf"],
        env={**kept, "HOME": str(tmp_path / "file")},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_large_equilibrium_is_drawn_close_up():
    die = duel.Rules(cards={"1..120": 1}, decks="inf", target=120, start_cards=1, ace_bonus=0)
    result = duel.equilibrium(rules=replace(die, second_sees="total"))
    part = closest_part(result, result.matrix.edge)
    for names, played in ((part.rows, result.first), (part.columns, result.second)):
        assert list(map(int, names)) == list(range(int(names[0]), int(names[0]) + 15))
        assert set(played) <= set(names[1:-1])
    corner = part.rows[0], part.columns[-1]
    assert part[corner] == result.matrix.edge[corner]


def test_a_picture_of_limits_says_that_they_are_not_best_play():
    race = duel.Rules(cards={"1..3": 1}, decks="inf", ace_bonus=0, target=6, race_to=12)
    words = caption(duel.equilibrium(rules=race).plot())
    assert "The equilibrium among limits" in words
    assert "Limits are far from best play" in words


def test_a_rule_of_thumb_that_both_seats_share_is_drawn_once():
    figure = duel.equilibrium(rules=duel.load_rules("pig", race_to=12), over="all").plot()
    assert caption(figure).count("a rule of thumb") == 1
    assert figure.axes[0].get_title("left").endswith("in either seat")
