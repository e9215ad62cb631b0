"""Ramps, their SCORE and their risk, against rounds that are dealt and staked one by one."""

import itertools
import json
import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

from duel import DuelError, casino
from duel.casino import betting
from duel.casino.analyses.simulate import shoes_job, summary
from duel.casino.counting import Ramp, parse_any_ramp, parse_system
from duel.casino.simulation import kernel
from duel.casino.simulation.job import Survey, samples_of
from duel.casino.simulation.kernel import needs_shuffle, play_round, shuffle, true_count
from duel.simulation.compiling import compiled
from duel.simulation.runs.runner import Outcome

# A rich game, so that few rounds show its edge.
TABLE = {"rules": casino.Rules(decks=1), "penetration": 0.7}


def job_for(system="hi-lo", ramp="0=1", players=1, rules=TABLE["rules"], penetration=0.7):
    tags, bets = parse_system(system), parse_any_ramp(ramp)
    return shoes_job(rules, penetration, players, "chart", tags, None, bets, None)


@compiled
def record_rounds(game, counts, results):
    for place in range(len(counts)):
        counts[place] = true_count(game, False)
        play_round(game)
        results[place] = game.halves[0] / 2 + game.paid[0] * game.payout
        if needs_shuffle(game):
            shuffle(game)


@pytest.fixture(scope="module")
def dealt():
    """The true count before each of some millions of rounds, and its result."""
    counts, results = np.zeros((2, 6_000_000))
    record_rounds(job_for().new_game(np.random.SeedSequence(7)), counts, results)
    return counts, results


@pytest.fixture(scope="module")
def best():
    return casino.ramp("1-6", bankroll=1000, risk=0.3, rounds=2e6, seed=1, **TABLE)


def staked(ramp, dealt):
    return parse_any_ramp(ramp).bet(dealt[0]) * dealt[1]


@pytest.fixture(scope="module")
def won(best, dealt):
    """What the best ramp wins in each of those rounds."""
    return staked(best.ramp, dealt)


def test_the_figures_are_those_of_dealt_rounds(best, won):
    error = math.hypot(best.gain_stderr, won.std() / len(won) ** 0.5)
    assert best.gain == pytest.approx(won.mean(), abs=3 * error)
    assert best.sd == pytest.approx(won.std(), rel=0.005)
    score = 1e6 * won.mean() ** 2 / won.var()
    assert best.score == pytest.approx(score, rel=6 * error / best.gain)
    assert best.n0 * best.score == pytest.approx(1e6)


@pytest.mark.parametrize("other", ["0=1,1=6", "3=1,4=6", "-1=1,0=3,1=6", "1=1,2=2,6=3,8=6"])
def test_other_ramps_do_worse_on_the_same_rounds(won, dealt, other):
    theirs = staked(other, dealt)
    assert won.mean() / won.std() > theirs.mean() / theirs.std()


def test_ruin_with_a_ramp(best, won):
    # Walkers start at many places in one long run of shoes, and stop once ruin is remote.
    bankroll, funds = 1000 / best.unit, np.cumsum(won)
    hours = {20: [], 400: []}
    for start in range(0, len(funds) - 40_000, 1000):
        for time, broke in hours.items():
            broke.append(funds[start : start + 100 * time].min() - funds[start] < 1 - bankroll)
    assert np.mean(hours[400]) == pytest.approx(0.3, abs=0.04)
    money = casino.money(ramp=best.ramp, bet=best.unit, bankroll=1000, hours=20, **TABLE)
    assert money.bankroll.ruin_ever == pytest.approx(0.3, abs=0.02)
    assert money.bankroll.ruin_in_time == pytest.approx(np.mean(hours[20]), abs=0.02)
    assert money.score == pytest.approx(best.score, rel=0.08)


@pytest.mark.parametrize("players", [1, 4])
def test_the_standard_error_is_the_scatter_over_seeds(players):
    survey, ramp = Survey((job_for(players=players).without_luck(2),)), Ramp((0, 2), (1, 6))
    tallies = (survey.play(2000, np.random.SeedSequence(seed)) for seed in range(300))
    _, gains, stderrs, _ = np.transpose([samples_of(each)[0][1].figures(ramp) for each in tallies])
    assert gains.std() == pytest.approx(stderrs.mean(), rel=0.15)


@pytest.mark.parametrize(
    "keys", [{}, {"peek": False, "surrender": "early"}, {"variant": "double-exposure"}]
)
def test_taking_luck_out_leaves_the_exact_edge(keys):
    rules = casino.Rules(decks=1, **keys)
    job = job_for(rules=rules, penetration=0).without_luck(0)
    run = summary(job, Outcome(10**6, job.play(10**6, np.random.SeedSequence(1)), 1, 0, None), None)
    assert run.gain_stderr < 0.5 * run.sd / 1000
    exact = -casino.edge(rules=rules, play="chart").house_edge
    assert run.gain == pytest.approx(exact, abs=3 * run.gain_stderr)


@given(st.lists(st.tuples(*[st.integers(1, 99)] * 3), min_size=1, max_size=4), st.integers(1, 3))
def test_the_best_bets_against_trying_them_all(counts, least):
    often, edge, square = np.array(counts, dtype=float).T
    edge, square = edge - 30, 1 + square / 100

    def worth(bets):
        return bets @ (often * edge) / np.sqrt(bets**2 @ (often * square))

    most = worth(np.array(list(itertools.product(range(least, 7), repeat=len(counts))))).max()
    if most > 0:
        assert worth(betting.best_bets(often, edge, square, least, 6)) == pytest.approx(most)


def test_the_ramp_is_not_measured_on_the_shoes_that_chose_it():
    # Even money for a blackjack loses, but a ramp fitted to so few rounds would seem to win.
    options = {"rules": casino.Rules(decks=8, blackjack="1:1"), "penetration": 0.3, "players": 2}
    runs = [casino.ramp("1-100", rounds=1000, seed=seed, **options) for seed in range(40)]
    assert np.mean([run.gain / run.mean_bet for run in runs]) < -0.01


def test_leaving_bad_counts(best):
    left = casino.ramp("1-6", leave_below=1, rounds=5e5, seed=1, **TABLE)
    assert parse_any_ramp(left.ramp).bet(np.array([-9, 0.9, 1])).clip(0, 1).tolist() == [0, 0, 1]
    assert left.score > best.score
    assert 0.2 < left.played < 0.4


def test_shoes_are_the_same_whatever_the_cut_and_the_play():
    orders = []
    for job in job_for(penetration=0.01), job_for(players=7, penetration=1):
        game = job.new_game(np.random.SeedSequence(job.players))
        game["order"], game["order_random"], game["same_shoes"] = game["cards"], [1, 2, 3, 4], True
        for _ in range(5):
            kernel.play_rounds(game, 1)
        orders.append(game["cards"][:52].tolist())
    assert orders[0] == orders[1] != sorted(orders[0])


def test_each_of_those_compared_is_as_it_would_be_alone():
    options = {"rules": TABLE["rules"], "rounds": 1e5, "seed": 3}
    both = casino.ramp(system=["ko", "zen"], penetration=[0.4, 0.7], **options)
    assert both.compared[3].gain == casino.ramp(system="zen", penetration=0.7, **options).gain
    assert both.score == max(each.score for each in both.compared)


def test_a_checkpoint_goes_on(tmp_path):
    casino.ramp(rounds=2000, seed=2, checkpoint=tmp_path / "run.json", **TABLE)
    later = casino.ramp(rounds=9000, checkpoint=tmp_path / "run.json", **TABLE)
    assert later.gain == casino.ramp(rounds=9000, seed=2, **TABLE).gain
    with pytest.raises(DuelError, match="system was"):
        casino.ramp(rounds=9000, system="zen", checkpoint=tmp_path / "run.json", **TABLE)


# From Vancura and Fuchs, Knock-Out Blackjack.
@pytest.mark.parametrize(("decks", "start", "key"), [(1, 0, 2), (2, -4, 1), (6, -20, -4)])
def test_the_published_key_counts(decks, start, key):
    kept = casino.count("2 7 K 9", system="ko", rules=casino.Rules(decks=decks)).by_running_count
    assert (kept.start, kept.count, kept.key_count, kept.pivot) == (start, start + 1, key, 4)


def test_a_running_ramp_goes_by_the_sum_of_the_tags():
    job = job_for("ko", "running:0=1,2=5", rules=casino.Rules(decks=2))
    for rounds in range(9):
        game, counts = job.new_game(np.random.SeedSequence(1)), np.zeros(rounds + 1)
        record_rounds(game, counts[:rounds], np.zeros(rounds))
        seen = game["cards"][: game["dealt"]].tolist()
        record_rounds(game, counts[rounds:], np.zeros(1))
        assert counts[-1] == -4 + sum(job.system.tags[card - 1] for card in seen)


def test_the_command_gives_a_ramp_that_simulate_takes(cli):
    table = "--decks 1 --system ko --rounds 5e5 --seed 1 --json"
    found = json.loads(cli(f"casino ramp --spread 1-8 {table}").stdout)
    run = json.loads(cli(f"casino simulate --ramp {found['ramp']} {table}").stdout)
    assert (found["ramp"][:8], found["pivot"]) == ("running:", 4)
    assert run["gain"] == pytest.approx(found["gain"], abs=3.5 * run["gain_stderr"])
    assert run["n0"] == pytest.approx((run["sd"] / run["gain"]) ** 2)


def test_a_losing_game_has_no_score():
    rules = casino.Rules(blackjack="1:1")
    for result in (
        casino.ramp("1-2", rules=rules, seed=1),
        casino.money(rules=rules, sd=1, rounds=1e5),
    ):
        assert (result.score, result.n0) == (None, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"spread": "12-1"}, "spread must be"),
        ({"spread": "1-2.5"}, "whole units"),
        ({"risk": 5}, "risk must"),
        ({"penetration": 0}, "never moves"),
        ({"system": []}, "Compare 1 to"),
        ({"rounds": 10}, "from 1,000 to"),
        ({"rules": casino.Rules(decks="inf")}, "nothing to count"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(DuelError, match=message):
        casino.ramp(**options)
