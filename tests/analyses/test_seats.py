"""Tables of three to six: the simulator against the exact engine and `State`."""

import json
import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import duel
from duel.engines.choose import engine_for
from duel.engines.limits import limits
from duel.game.policy import ByHolders, BySeat, Strategy
from duel.game.rules import Rules
from duel.game.strategies import Limit
from duel.simulation.dealing import TableDealing, tallied
from tests.simulation.test_moves import SEED, agrees, whim

SMALL = Rules(cards={1: 6, 2: 6, 3: 6}, ace_bonus=3, target=5, start_cards=1, players=3)
DICE = replace(SMALL, decks="inf")
HANDS = 200_000
STRATEGIES = ["3", "4/5", "mix:2=0.3,5=0.7", "feel:4,1"]


def dealt_for_each_seat(rules, seated):
    return TableDealing(rules, 0, seated[:1], [seated[1:]]).play(HANDS, SEED)[0, 0]


@pytest.mark.parametrize(
    "rules",
    [
        SMALL,
        replace(SMALL, players=4, tie="first", both_bust="closer"),
        replace(SMALL, natural=2, start_cards=2, charlie=3, both_bust="second"),
        replace(SMALL, players=6, separate_decks=True, tie="second"),
        replace(SMALL, bust_ends=True, face_down=1),
        replace(SMALL, turns="alternate"),
        replace(DICE, players=5),
        replace(DICE, players=4, second_sees="total"),
        replace(DICE, second_sees="total", tie="second", bust_ends=True),
    ],
    ids=repr,
)
def test_the_cards_agree_with_the_exact_figures(rules):
    assert duel.tournament(STRATEGIES, rules=rules, hands=HANDS, seed=1, jobs=1).agrees is True


@pytest.mark.parametrize("seat", [1, 2])
def test_any_seat_can_be_dealt(seat):
    rules, players = replace(SMALL, tie="first", both_bust="second"), limits([3, 4, 5])
    tallies = TableDealing(rules, seat, players, [limits([4, 4])]).play(HANDS, SEED)
    dealt, stderr = tallied(rules, tallies[:, :, seat])
    exact = engine_for(rules).figures(seat, players, [tuple(limits([4] * 3))]).figures
    assert np.all(np.abs(dealt.edge - exact.edge) < 4 * stderr)


@pytest.mark.parametrize("sees", ["total", "count", "bust", "cards"])
def test_later_seats_are_shown_what_state_shows(sees):
    rules = replace(SMALL, target=4, second_sees=sees, max_cards=2)
    seated = [whim(seed) for seed in range(3)]
    assert agrees(rules, seated, dealt_for_each_seat(rules, seated))


def test_play_may_go_by_how_many_hold_the_lead():
    rules = replace(DICE, second_sees="total")
    last = Strategy.of("by holders", ByHolders((Limit(5, 5), Limit(1, 1))))
    seated = [*limits([4, 4]), last]
    dealt, stderr = tallied(rules, dealt_for_each_seat(rules, seated))
    exact = engine_for(rules).figures_by_seat(tuple(seated)).figures
    assert np.all(np.abs(dealt.edge - exact.edge) < 4 * stderr)


def test_a_column_may_play_otherwise_in_each_seat():
    rules, (low, high) = replace(SMALL, tie="first"), limits([2, 5])
    column = BySeat("by seat", low.parts, (low, low, high))
    result = duel.tournament(4, column, rules=rules, hands=HANDS, seed=1, jobs=1)
    assert result.agrees
    assert result.exact.array[0, 0] == pytest.approx(duel.seats([4, 2, 5], rules=rules).edges[0])


def test_three_who_throw_one_die_each_win_when_the_others_throw_less():
    die = Rules(cards={"1..6": 1}, decks="inf", ace_bonus=0, target=6, start_cards=1)
    result = duel.seats([1, 1, 1], rules=die, fractions=True)
    assert result.wins == (Fraction(sum(n * n for n in range(6)), 216),) * 3
    assert result.edges == (0, 0, 0)


def test_two_seats_are_a_cell_of_the_matrix():
    result, table = duel.seats([17, 18]), duel.matrix(17, 18)
    edge, win, loss = (grid.array[0, 0] for grid in (table.edge, table.win, table.loss))
    assert (result.edges, result.wins) == ((edge, -edge), (win, loss))


def test_dealt_figures_are_labelled_and_repeat(cli):
    command = "seats 17..19 19 19 --hands 2e4"
    assert "simulated, not exact" in cli(command).stdout
    found = json.loads(cli(f"{command} --json").stdout)
    assert (found["exact"], found["hands"], found["rules"]["players"]) == (False, 20_000, 5)
    assert sum(found["edges"]) == pytest.approx(0, abs=1e-12)
    assert all(0.005 < error < 0.02 for error in found["stderr"])
    assert found["edges"] == list(duel.seats([17, 18, 19, 19, 19], hands=2e4).edges)


def test_a_dealt_matrix_is_labelled(cli, tmp_path):
    command, page = "matrix 19 20 --players 5 --hands 1e4", tmp_path / "table.md"
    found = json.loads(cli(f"{command} --json --out {page}").stdout)
    assert (found["exact"], np.shape(found["stderr"])) == (False, (2, 2))
    assert "simulated, not exact" in page.read_text("utf-8")
    assert "--decks inf" in page.read_text("utf-8")


def test_a_tournament_without_exact_figures_goes_on_from_its_checkpoint(tmp_path):
    keys = {"rules": replace(SMALL, turns="alternate", bust_ends=True), "seed": 1, "jobs": 1}
    duel.tournament([3, 4], hands=130_000, checkpoint=tmp_path / "run", **keys)
    resumed = duel.tournament([3, 4], hands=140_000, checkpoint=tmp_path / "run", **keys)
    assert (resumed.exact, resumed.errors, resumed.agrees) == (None, None, None)
    assert np.array_equal(resumed.edge, duel.tournament([3, 4], hands=140_000, **keys).edge)
    with pytest.raises(duel.DuelError, match="in place of"):
        duel.tournament([3, 4], [3, 5], checkpoint=tmp_path / "run", **keys)


def test_the_job_deals_the_same_on_another_machine():
    job = TableDealing(SMALL, 1, limits([3, 4]), [limits([4, 5])])
    assert np.array_equal(pickle.loads(pickle.dumps(job)).play(999, SEED), job.play(999, SEED))


def test_a_chart_with_a_gap_is_not_dealt():
    class Gappy(Limit):
        def stand(self, hands, seen):
            return np.where(hands.score == 18, np.nan, hands.score >= self.hard)

    with pytest.raises(duel.DuelError, match="total of 18"):
        duel.seats([17, 17, 17, 17, Strategy.of("gappy", Gappy(17, 17))])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("seats 17", "2 to 6 seats"),
        ("seats 12..18", "not 7"),
        ("seats 17 18 --players 3", "--players is 3"),
        ("seats 15..19 --fractions", "Without --fractions"),
        ("seats 16..21 --rules eleven-cards", "can run out"),
        ("seats 17 18 --hands 0", "hands"),
        ("matrix --players 3 --out table.nfg", "only for two players"),
    ],
)
def test_refusals_name_their_cause(cli, command, cause):
    result = cli(command)
    assert result.code == 2
    assert cause in result.stderr
