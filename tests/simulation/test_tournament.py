"""Dealt cards against the exact engine."""

import _thread
import dataclasses
import pickle
import signal
import threading
from fractions import Fraction

import numba
import numpy as np
import pytest
from hypothesis import given, reject, settings, strategies as st

from duel.analyses.tournament import tournament
from duel.core.errors import DuelError
from duel.engines.exact.game import Game
from duel.engines.exact.plans import payoffs
from duel.engines.hidden.engine import HiddenEngine
from duel.engines.interface import Scores
from duel.engines.limits import limits
from duel.game.policy import Detail, Policy, Strategy
from duel.game.rule_values import SIGHTS
from duel.game.rules import Rules
from duel.game.strategies import Limit
from duel.simulation import kernel, teams
from duel.simulation.dealing import Dealing
from duel.simulation.randomness import generator
from duel.simulation.runs import runner


class BySize(Policy):
    detail = Detail.SIZE

    def stand(self, hands, seen):
        return hands.score + hands.size >= hands.rules.target


class ByCards(Policy):
    detail = Detail.CARDS

    def stand(self, hands, seen):
        has_pair = hands.counts.max(axis=1) > 1
        near = hands.score >= 0.7 * hands.rules.target
        return near * np.where(has_pair, 0.2, np.where(hands.counts[:, -1], 1, 0.7))


class BySight(Policy):
    uses_seen = True

    def stand(self, hands, seen):
        limit = seen.total or 0.8 * hands.rules.target - (seen.size or 0) + 2 * (seen.bust is False)
        return hands.score >= limit - (min(seen.cards) % 3 if seen.cards else 0)


class WithGaps(Policy):
    detail = Detail.SIZE

    def stand(self, hands, seen):
        return np.where(hands.size > 2, np.nan, 1)


def field(rules, cards=True):
    """A strategy of each kind."""
    high, low = rules.target, max(1, rules.target * 3 // 4)
    blend = Strategy("blend", ((Fraction(1, 3), BySight()), (Fraction(2, 3), Limit(low, high))))
    named = [1, low, high, f"{low}/{high}", f"feel:{low},1.5", f"mix:1=0.2,{low}/{high}=0.8"]
    detailed = [Strategy.of("size", BySize()), Strategy.of("cards", ByCards())]
    return [*named, Strategy.of("sight", BySight()), blend, *detailed * cards]


def die(sides):
    return {"cards": dict.fromkeys(range(1, sides + 1), 1), "decks": "inf"}


ELEVEN = {"cards": dict.fromkeys(range(1, 12), 1), "ace_bonus": 0}
RULES = [
    {},
    {"decks": 6},
    {"decks": "inf"},
    {"target": 24, "decks": "inf"},
    {"ace_bonus": 3, "target": 15},
    {"tie": "first", "both_bust": "second"},
    {"tie": "second", "both_bust": "first"},
    {"start_cards": 1, "natural": 2, "target": 11},
    {"start_cards": 4, "both_bust": "closer"},
    {"start_cards": 4, "second_sees": "count", "target": 15},
    {"max_cards": 2},
    {"max_cards": 3, "decks": "inf"},
    {"charlie": 4},
    {"charlie": 3, "natural": 1.5, "tie": "second", "second_sees": "total"},
    {"natural": 0.5, "decks": "inf", "second_sees": "cards", "target": 12},
    {"second_sees": "bust"},
    {"second_sees": "bust,count"},
    {"second_sees": "count", "decks": "inf"},
    {**ELEVEN, "both_bust": "closer"},
    {**ELEVEN, "separate_decks": True},
    {**ELEVEN, "second_sees": "cards"},
    {**ELEVEN, "second_sees": "count"},
    {"cards": {1: 2, 2: 2, 3: 2}, "target": 5, "ace_bonus": 0},
]


@pytest.mark.parametrize("keys", RULES, ids=str)
@pytest.mark.parametrize("cards", [False, True], ids=["totals", "cards"])
def test_every_kind_of_strategy_agrees_under_each_rule(keys, cards):
    rules = Rules(**keys)
    assert tournament(field(rules, cards), rules=rules, hands=25_000, seed=1, jobs=1).agrees


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    keys=st.fixed_dictionaries(
        {
            "cards": st.dictionaries(st.integers(1, 6), st.integers(1, 5), min_size=2),
            "decks": st.sampled_from([1, 2, "inf"]),
            "separate_decks": st.booleans(),
            "ace_bonus": st.integers(0, 4),
            "target": st.integers(3, 9),
            "start_cards": st.integers(1, 3),
            "tie": st.sampled_from(["draw", "first", "second"]),
            "both_bust": st.sampled_from(["draw", "first", "second", "closer"]),
            "second_sees": st.sets(st.sampled_from(SIGHTS), max_size=2),
            "max_cards": st.sampled_from([None, None, 4]),
            "charlie": st.sampled_from([None, None, 4]),
            "natural": st.sampled_from([None, 0.5, 3]),
        }
    ),
    cards=st.booleans(),
)
def test_random_rules_agree(keys, cards):
    try:
        rules = Rules(**keys)
    except DuelError:
        reject()
    assert tournament(field(rules, cards), rules=rules, hands=5_000, seed=1, jobs=1).agrees


def test_a_die_of_a_thousand_sides():
    rules = Rules(**die(1_000), target=1_000, ace_bonus=0, start_cards=1, second_sees="bust")
    assert tournament([500, 600], rules=rules, hands=50_000, seed=1).agrees


def test_a_policy_needs_no_rule_for_hands_that_it_never_reaches():
    assert tournament(Strategy.of("gaps", WithGaps()), 17, hands=20_000, seed=1).agrees


def test_teams_that_are_split_agree():
    pairs = [f"{hard}/{soft}" for hard in range(12, 22) for soft in range(12, 22)]
    assert tournament(pairs, hands=10_000, seed=1).agrees


def test_strategies_agree_when_there_is_no_room_for_teams():
    rules = Rules(cards={"1..400": 1}, decks="inf", ace_bonus=0, target=400, start_cards=1)
    assert teams.MAX_STEPS < 201 * 201 * 400  # limits × totals on which all draw × cards
    assert tournament("200..400", 250, rules=rules, hands=5_000, seed=1).agrees


def test_the_default_is_a_million_hands_for_each_pair_of_limits():
    result = tournament(seed=1)
    assert result.rows == result.columns == tuple(map(str, range(12, 22)))
    assert (result.hands, result.agrees, result.interrupted) == (1_000_000, True, False)


def test_a_double_bust_scored_as_a_loss_is_noticed(monkeypatch):
    def mistaken(engine, rows, columns, fractions):
        return Scores(payoffs(Game(Rules(both_bust="second")), rows, columns))

    monkeypatch.setattr(HiddenEngine, "payoffs", mistaken)
    result = tournament(17, 17, hands=10_000, seed=1)
    assert not result.agrees
    assert result.errors["17", "17"] > 5


def test_a_wrong_edge_is_noticed_though_wins_and_losses_are_right(monkeypatch):
    def overpaid(engine, rows, columns, fractions):
        right = payoffs(Game(engine.rules), rows, columns)
        return Scores(right._replace(edge=right.edge + 0.02))

    monkeypatch.setattr(HiddenEngine, "payoffs", overpaid)
    assert not tournament(17, 18, rules=Rules(natural=1.5), hands=400_000, seed=1).agrees


@pytest.mark.parametrize("rules", [Rules(), Rules(natural=10)], ids=str)
def test_standard_errors_match_the_scatter_between_seeds(rules):
    results = [
        tournament(16, 18, rules=dataclasses.replace(rules, decks="inf"), hands=5_000, seed=seed)
        for seed in range(100)
    ]
    edges, stderrs, errors = (
        [getattr(result, name)[16, 18] for result in results]
        for name in ("edge", "stderr", "errors")
    )
    assert np.std(edges) == pytest.approx(np.mean(stderrs), rel=0.25)
    assert np.std(errors) == pytest.approx(np.std(edges) / np.mean(stderrs), rel=0.02)


def test_figures_are_finite_where_nothing_is_left_to_chance():
    result = tournament([10, 20], rules=Rules(cards={5: 20}, tie="second"), hands=1)
    assert result.edge.array.tolist() == [[-1, -1], [1, -1]]
    assert not result.stderr.array.any()
    assert result.errors.array == pytest.approx(0, abs=1e-3)
    assert result.agrees


def test_the_first_cards_from_a_fresh_deck_are_uniform():
    table = kernel.DealRules(60_000, 4, 2, False, True, kernel.DRAW, kernel.DRAW, 0)
    seat = kernel.empty_room(table, np.arange(4, dtype=np.uint16)).one
    seat.drawing[:] = np.arange(len(seat.drawing)) << 32
    random = generator(np.random.SeedSequence(1))
    draw = numba.njit(kernel._draw)
    for position in range(4):
        draw(table, seat, position, table.lanes, random)
    decks = seat.decks.reshape(4, -1).T
    assert np.bincount(decks[:, 0]) == pytest.approx(15_000, abs=450)
    orders, counts = np.unique(decks, axis=0, return_counts=True)
    assert len(orders) == 24
    assert counts == pytest.approx(2_500, abs=220)


def test_every_pairing_plays_every_hand():
    job = Dealing(Rules(), limits(range(1, 22)), limits([16, 21]))
    tallies = runner.run_job(runner.RunSettings("hands", count=1_003, seed=1), job).tallies
    assert (tallies.sum(axis=-1) == 1_003).all()


def test_a_dealing_survives_pickling():
    job, seed = Dealing(Rules(), limits([16, 17]), limits([18])), np.random.SeedSequence(1)
    assert np.array_equal(job.play(999, seed), pickle.loads(pickle.dumps(job)).play(999, seed))


def test_the_same_seed_gives_the_same_numbers_for_any_jobs():
    named = [17, 18, "feel:17,1"]
    first = tournament(named, hands=400_001)
    for jobs in (1, 3):
        again = tournament(named, hands=400_001, seed=first.seed, jobs=jobs)
        assert np.array_equal(again.edge, first.edge)
    assert not np.array_equal(
        tournament(named, hands=400_001, seed=first.seed + 1).edge, first.edge
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_returns_what_was_played(jobs, request):
    # A shell starts a job in the background with Ctrl-C ignored, and this would then never end.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    ctrl_c = threading.Timer(0.02, _thread.interrupt_main)

    def progress(done, total):
        if ctrl_c.ident is None:
            ctrl_c.start()

    result = tournament(17, 18, hands=1e12, seed=1, jobs=jobs, progress=progress)
    shorter = tournament(17, 18, hands=result.hands, seed=1)
    assert result.interrupted
    assert result.agrees
    assert np.array_equal(result.edge, shorter.edge)


@pytest.mark.parametrize("hands", [1e3, "1e3", "1_000", np.int64(1_000)])
def test_ways_to_write_the_number_of_hands(hands):
    assert tournament(17, hands=hands).hands == 1_000


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *(("hands", bad) for bad in (0, -1, 1.5, 1e14, float("nan"), float("inf"), True, "x")),
        *(("seed", bad) for bad in (-1, 0.5, 2**53, "x")),
        *(("jobs", bad) for bad in (0, -1, 1.5, 10**6)),
        ("progress", True),
    ],
)
def test_bad_input_is_named(key, value):
    with pytest.raises(DuelError, match=f"^{key} must be"):
        tournament(17, **{key: value})


def test_a_deck_too_large_to_deal_is_refused():
    with pytest.raises(DuelError, match="too large to deal; the most is 1,000,000"):
        tournament(17, rules=Rules(decks=20_000))
