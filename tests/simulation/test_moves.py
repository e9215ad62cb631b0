"""Dealt cards against every way in which `State` can play a hand."""

import dataclasses
import pickle
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from threading import Event

import numpy as np
import pytest
from hypothesis import given, reject, strategies as st

import duel
from duel.core.errors import DuelError
from duel.engines.turns.game import turn_game
from duel.engines.turns.search import Budget, search
from duel.game.charts import NONE, Chart, Script
from duel.game.policy import Detail, Hand, Strategy
from duel.game.rules import Rules
from duel.game.scoring import score_of
from duel.game.state import CHANCE, HIT, NOBODY, STAND, State
from duel.game.strategies import Limit
from duel.simulation.dealing import Dealing, TableDealer, consistent
from duel.simulation.kernel import LOSS, WIN
from duel.simulation.randomness import generator
from duel.simulation.runs import runner
from duel.simulation.runs.jobs import Identity, difference
from tests import generators, literal
from tests.generators import examples, small_rules

HANDS = 200_000
SEED = np.random.SeedSequence(1)
SMALL = {"cards": {1: 3, 2: 3, 4: 3}, "ace_bonus": 2, "target": 6, "start_cards": 1}
HALVES = {"cards": {0.5: 2, 1: 2, 2.5: 4}, "ace_bonus": 1, "target": 3.5, "start_cards": 1}
TURNS = {**SMALL, "face_down": 1, "turns": "alternate"}


class Whim(generators.Whim):
    """Has the same whim for a total of 3 as for 3.0, which games with halves give."""

    def chance(self, rules, score, soft, size, cards, seen):
        seen = seen._replace(total=seen.total and float(seen.total))
        return super().chance(rules, float(score), soft, size, cards, seen)


def chance_of_standing(policy, state):
    rules, view = state.rules, state.observation(state.to_move)
    if isinstance(policy, Script):
        chance = policy.chance(view, rules)
        return chance_of_standing(policy.usual, state) if chance is None else Fraction(chance)
    cards = tuple(sorted(view.cards))
    total, soft = score_of(cards, rules)
    if rules.second_sees and not policy.uses_seen and state.to_move:
        shows_the_same = literal.allowed_hands(rules)[literal.sight(rules, sorted_first(state))]
        if all(literal.gain(rules, first, cards) < 0 for first in shows_the_same):
            return 1
    if isinstance(policy, Chart):
        return Fraction(policy(Hand(cards, seen=view.seen, rules=rules)))
    if isinstance(policy, Limit):
        return int(total >= (policy.soft if soft else policy.hard))
    return policy.chance(rules, total, soft, len(cards), cards, view.seen)


def sorted_first(state):
    return tuple(sorted(state.hands[0]))


def walked(rules, strategies):
    """What each seat gains → its chance, in fractions."""
    endings = Counter()

    def walk(state, policies, reach):
        if state.to_move == NOBODY:
            endings[state.returns()] += reach
            return
        actions = state.chance_outcomes()
        if state.to_move != CHANCE:
            stands = chance_of_standing(policies[state.to_move], state)
            actions = {STAND: stands, HIT: 1 - stands}
        for action, chance in actions.items():
            if chance:
                walk(state.apply(action), policies, reach * chance)

    for parts in product(*(strategy.parts for strategy in strategies)):
        weights, policies = zip(*parts, strict=True)
        walk(State(rules, hands=((),) * len(strategies)), policies, np.prod(weights))
    assert endings.total() == 1
    return endings


def agrees(rules, strategies, tallies):
    """Whether tallies by [seat, result] could have come from the walk."""
    seats, payout = len(strategies), rules.natural or 1
    shares = [seats / winners - 1 for winners in range(seats, 0, -1)]
    gains = np.array([-payout, -1, *shares, payout * (seats - 1)])
    alike = np.isclose(gains[:, None], gains)  # a natural may pay the same as any other win
    expected = sum(
        float(chance) * np.isclose(np.array(returns)[: len(tallies), None], gains)
        for returns, chance in walked(rules, strategies).items()
    )
    assert (tallies.sum(axis=1) == HANDS).all()
    return consistent(HANDS, [(tallies @ alike / HANDS, expected)])


def check_dealing(rules, rows, columns):
    tallies = Dealing(rules, rows, columns).play(HANDS, SEED)
    for (i, row), (j, column) in product(enumerate(rows), enumerate(columns)):
        assert agrees(rules, [row, column], tallies[i, j][None]), (row.name, column.name)


def whim(seed, detail=Detail.TOTAL, watches=True):
    return Strategy.of(f"whim {seed}", Whim(seed, detail, watches))


def limit(total):
    return Strategy.of(str(total), Limit(total, total))


def any_script(rules, seed, lines=9):
    """A script whose lines lead anywhere, with gaps of every kind."""
    random = np.random.default_rng(seed)
    sets = cache(lambda size: list(combinations_with_replacement(rules.cards, size)))
    face_up = sets(max(rules.start_cards - rules.hidden_cards, 0))
    openings = list(product(face_up, repeat=2))
    openings = {each: int(random.integers(lines)) for each in openings[len(openings) > 1 :]}
    most_hidden = min(rules.hidden_cards, rules.most_cards)
    place = {cards: i for size in range(most_hidden + 1) for i, cards in enumerate(sets(size))}
    run = max(place.values()) + 1
    slot = np.append(NONE, np.arange(lines - 1) * run)
    child = random.integers(NONE, lines, (lines, len(rules.cards) + 2))
    chances = random.choice([0, 0, 1, 0.25], lines * run)
    return Script(openings, child, slot, chances, place, Whim(seed, Detail.TOTAL, True))


def scripted(rules, seed):
    return Strategy.of("script", any_script(rules, seed))


@pytest.mark.parametrize(
    "keys",
    [
        TURNS,
        {**TURNS, "stand_is_final": False},
        {**TURNS, "bust_ends": True, "natural": 3, "start_cards": 2},
        {**TURNS, "face_down": "all", "both_bust": "closer", "stand_is_final": False},
        {**TURNS, "face_down": 0, "start_cards": 2, "separate_decks": True, "tie": "first"},
        {**TURNS, "face_down": 2, "decks": "inf", "charlie": 3, "both_bust": "second"},
        {**TURNS, "removed": "1 1", "max_cards": 3, "both_bust": "first"},
        {**HALVES, "face_down": 1, "bust_ends": True, "tie": "second"},
    ],
    ids=str,
)
def test_scripts_and_mixtures_agree_in_turns(keys):
    rules = Rules(**keys)
    parts = any_script(rules, 1), Limit(3, 3), any_script(rules, 2)
    mixture = Strategy("mix", tuple(zip(map(Fraction, ["1/2", "1/8", "3/8"]), parts, strict=True)))
    check_dealing(rules, [whim(1), mixture], [scripted(rules, 3)])


@pytest.mark.parametrize(
    "keys",
    [
        {**SMALL, "bust_ends": True},
        {**SMALL, "bust_ends": True, "start_cards": 3, "both_bust": "closer"},
        {**SMALL, "bust_ends": True, "second_sees": "total"},
        {**SMALL, "bust_ends": True, "second_sees": "count", "natural": 2, "start_cards": 2},
        HALVES,
        {**HALVES, "both_bust": "closer", "removed": "0.5", "natural": 2, "start_cards": 2},
        {**SMALL, "removed": "1 1 1"},
        {**SMALL, "removed": "2 4", "separate_decks": True, "second_sees": "total"},
    ],
    ids=str,
)
def test_declared_busts_halves_and_removed_cards_agree_with_whole_turns(keys):
    rules = Rules(**keys)
    check_dealing(rules, [whim(1, Detail.CARDS)], [whim(2), limit(rules.target)])


@examples(25)
@given(
    base=small_rules(second_sees=(), max_cards=3, charlie=None, start_cards=2),
    face_down=st.sampled_from([1, 0, 2, "all"]),
    passes=st.booleans(),
    bust_ends=st.booleans(),
    detail=st.sampled_from(Detail),
    seed=st.integers(0, 99),
)
def test_random_rules_agree_in_turns(base, face_down, passes, bust_ends, detail, seed):
    keys = {"face_down": face_down, "stand_is_final": not passes, "bust_ends": bust_ends}
    try:
        rules = dataclasses.replace(base, turns="alternate", **keys)
    except DuelError:
        reject()
    check_dealing(rules, [scripted(rules, seed)], [whim(seed, detail)])


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"natural": 2, "tie": "second", "both_bust": "first", "separate_decks": True},
        {"turns": "alternate", "stand_is_final": False, "bust_ends": True, "tie": "first"},
    ],
    ids=str,
)
def test_three_seats_agree(keys):
    rules = Rules(cards={1: 4, 2: 4, 3: 4}, ace_bonus=3, target=4, start_cards=1, **keys)
    strategies = [limit(3), whim(4, watches=False), limit(4)]
    dealer = TableDealer(rules, [[strategy] for strategy in strategies])
    assert agrees(rules, strategies, dealer.play([0, 0, 0], HANDS, generator(SEED)))


def test_solved_scripts_earn_their_value():
    rules = Rules(**TURNS, stand_is_final=False)
    game = turn_game(rules)
    (opening,) = game.openings
    *_, solved = search(game, opening, 1e-4, Budget(), Event())
    first, second = (Strategy.of("solved", script) for script in solved.scripts)
    check_dealing(rules, [first, limit(4)], [second, limit(4)])
    results = Dealing(rules, [first], [second]).play(HANDS, SEED)[0, 0]
    edge = (results[WIN] - results[LOSS]) / HANDS
    assert edge == pytest.approx(solved.low, abs=4 / HANDS**0.5)


def test_a_script_that_is_not_followed_is_noticed():
    rules = Rules(**TURNS)
    script = any_script(rules, 3)
    tallies = Dealing(rules, [limit(4)], [Strategy.of("usual", script.usual)]).play(HANDS, SEED)
    assert not agrees(rules, [limit(4), Strategy.of("script", script)], tallies[0])


def test_a_deck_that_runs_out_is_an_error():
    with pytest.raises(DuelError, match="ran out among 6 players"):
        TableDealer(Rules(**SMALL), [[limit(6)]] * 6).play([0] * 6, 10, generator(SEED))


def test_the_same_seed_gives_the_same_numbers_on_any_cores_or_machine():
    rules = Rules(**TURNS)
    job = Dealing(rules, [scripted(rules, 1), limit(4)], [whim(2)])
    here, there = (
        runner.run_job(runner.RunSettings("hands", count=300_001, seed=1, jobs=jobs), each).tallies
        for jobs, each in ((1, job), (3, pickle.loads(pickle.dumps(job))))
    )
    assert np.array_equal(here, there)


def test_a_checkpoint_tells_scripts_apart():
    rules = Rules(**TURNS)
    script = any_script(rules, 1)

    def differs(**changes):
        saved, wanted = (
            Dealing(rules, [Strategy.of("script", each)], [limit(4)]).identity()
            for each in (script, dataclasses.replace(script, **changes))
        )
        return difference(Identity.from_json(saved.as_json()), wanted)

    assert not differs(chances=np.abs(script.chances - 1e-10))
    assert differs(chances=np.where(script.chances == 0.25, 0.3, script.chances))
    assert differs(child=script.child[::-1])
    assert differs(usual=Limit(4, 4))


def test_a_script_slips_alike_in_the_engine_and_the_simulator():
    rules = duel.Rules(cards={"1..5": 3}, target=9, ace_bonus=3, face_down=1, turns="alternate")
    names = ["optimal", "slip:optimal,0.2", "mix:slip:optimal,0.2=1,7=1", "slip:optimal,0.5"]
    dealt = duel.tournament(
        [*names, "random"], "optimal", rules=rules, hands=200_000, seed=1, jobs=1
    )
    best, slips, _, half, coin = dealt.exact.array[:, 0]
    assert dealt.agrees
    assert best > slips > half == pytest.approx(coin)
