"""Each question about a game of turns, against every history that `State` allows."""

from dataclasses import replace

import pytest
from hypothesis import given, strategies as st

import duel
from duel.engines.choose import engine_for
from duel.engines.turns.game import turn_game
from duel.game.policy import Strategy
from duel.game.rules import SEAT_NAMES, SEATS
from duel.game.state import HIT, STAND
from tests.engines.turns import walking
from tests.engines.turns.walking import Moody, endings, limit_player, rules_with_turns
from tests.generators import examples


@st.composite
def opponents(draw, rules):
    """A way to play, as the library takes it and as `walking` does."""
    low, high = rules.limits[0], rules.limits[-1]
    moody = Moody(draw(st.integers(0, 99)))
    limit = limit_player(rules, low)

    def slipping(known):
        return 0.25 + 0.5 * limit(known)

    return draw(
        st.sampled_from(
            [
                (Strategy.of("moody", moody), [(1, moody.player(rules))]),
                (f"mix:{low}=1,{high}=3", [(0.25, limit), (0.75, limit_player(rules, high))]),
                (f"slip:{low},0.25", [(1, slipping)]),
                (low, [(1, limit)]),
            ]
        )
    )


def as_player(strategy, rules):
    ((_, policy),) = strategy.parts
    return [(1, lambda known: turn_game(rules).stand_chance(policy, known))]


@examples(20)
@given(rules_with_turns())
def test_the_bounds_hold_the_value_and_the_strategies_secure_them(rules):
    games = list(endings(rules))
    result = duel.equilibrium(rules=rules, over="all", gap=1e-5)
    low, high = result.bounds
    assert high - low <= 1e-5
    assert low - 1e-8 <= walking.value_by_linear_programme(games) <= high + 1e-8
    first, second = (as_player(book, rules) for book in result.playbooks.values())
    assert walking.best_values(games, 1, first)[()] == pytest.approx(-low, abs=1e-12)
    assert walking.best_values(games, 0, second)[()] == pytest.approx(high, abs=1e-12)
    simple = as_player(Strategy.of("simple", result.playbooks["first"].chart), rules)
    cost = result.rule_costs["first"]
    assert walking.edge(games, simple, second) == pytest.approx(
        result.value - cost.against_perfect_play, abs=1e-12
    )
    assert -walking.best_values(games, 1, simple)[()] == pytest.approx(
        result.value - cost.against_best_reply, abs=1e-12
    )


@examples(30)
@given(rules_with_turns(), st.sampled_from(SEATS), st.data())
def test_pairings_and_best_replies(rules, seat, data):
    games = list(endings(rules))
    (first, first_plays), (second, second_plays) = (data.draw(opponents(rules)) for _ in SEATS)
    edge = duel.matrix(first, second, rules=rules).edge.array.item()
    assert edge == pytest.approx(walking.edge(games, first_plays, second_plays), abs=1e-12)
    reply = duel.respond(first, rules=rules, seat=SEAT_NAMES[seat])
    assert reply.edge == pytest.approx(walking.best_values(games, seat, first_plays)[()], abs=1e-12)
    players = [first_plays] * 2
    players[seat] = as_player(reply.strategy, rules)
    assert walking.edge(games, *players) * (1 - 2 * seat) == pytest.approx(reply.edge, abs=1e-12)
    players = [first] * 2
    players[seat] = reply.strategy
    edge = duel.matrix(*players, rules=rules).edge.array.item()
    assert edge * (1 - 2 * seat) == pytest.approx(reply.edge, abs=1e-12)
    assert reply.rule_edge <= reply.edge + 1e-12


@examples(20)
@given(rules_with_turns(), st.sampled_from(SEATS), st.integers(0, 99), st.randoms())
def test_advice_anywhere_in_a_hand(rules, seat, mood, random):
    games, moody = list(endings(rules)), Moody(mood)
    opponent = [(1, moody.player(rules))]
    values = walking.best_values(games, seat, opponent)
    rival = Strategy.of("moody", moody)
    adviser = engine_for(rules).opposition(seat, (rival, rival)).adviser()
    runs = [run for run in values if run and run[-1][1] == STAND]
    for run in random.sample(runs, min(len(runs), 5)):
        known, hidden = run[-1][0], {}
        for chance, state, made in games:  # one way for me to go on: by standing from here
            later = made[seat][len(run) :]
            if made[seat][: len(run)] == run and all(action == STAND for _, action in later):
                cards = state.hands[1 - seat][: rules.hidden_cards]
                hidden[cards] = hidden.get(cards, 0) + chance * walking.reach(
                    opponent, made[1 - seat]
                )
        if not (happens := sum(hidden.values())):
            continue
        advice = adviser.advise(known)
        assert not advice.notes
        assert advice.stand == pytest.approx(values[run] / happens, abs=1e-10)
        assert advice.hit == pytest.approx(values[(*run[:-1], (known, HIT))] / happens, abs=1e-10)
        for each in advice.hidden if rules.hidden_cards == 1 else ():
            assert each.chance == pytest.approx(hidden[each.cards] / happens)
        typed = duel.advise(
            known.cards,
            rival,
            rules=rules,
            theirs=advice.theirs,
            moves=" ".join(advice.moves),
        )
        assert (typed.seat, typed.stand) == (advice.seat, advice.stand)


DICE_FACE_UP = duel.Rules(
    cards={"1..3": 1}, decks="inf", ace_bonus=0, target=5, face_down=0, turns="alternate"
)


def test_openings_with_the_same_totals_keep_their_own_chances():
    rules, moody = DICE_FACE_UP, Moody(1)
    games, limit = list(endings(rules)), [(1, limit_player(rules, 5))]
    edge = duel.matrix(5, Strategy.of("moody", moody), rules=rules).edge.array.item()
    assert edge == pytest.approx(walking.edge(games, limit, [(1, moody.player(rules))]))
    best = walking.best_values(games, 1, limit)[()]
    assert duel.respond(5, rules=rules, seat="second").edge == pytest.approx(best)


def test_a_script_may_tell_apart_openings_with_the_same_totals():
    rules = replace(DICE_FACE_UP, max_cards=3, bust_ends=True)
    script = duel.respond(lambda hand: hand.cards == (2, 2), rules=rules).strategy
    best = walking.best_values(list(endings(rules)), 1, as_player(script, rules))[()]
    assert duel.respond(script, rules=rules, seat="second").edge == pytest.approx(best)


def test_long_hands_from_many_copies_play_as_from_few():
    few = replace(DICE_FACE_UP, cards={1: 1, 2: 2}, target=36, face_down="all")
    many = replace(few, cards={1: 10**8, 2: 2 * 10**8})
    edges = [duel.respond(35, rules=rules).edge for rules in (few, many)]
    assert edges[1] == pytest.approx(edges[0], abs=1e-9)
