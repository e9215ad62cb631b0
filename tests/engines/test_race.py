"""Races against published figures, a recursion over `State` in fractions, and the simulator."""

import runpy
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import duel
from duel.analyses.lineup import resolve_one
from duel.analyses.play import Match, OpenHand
from duel.core.errors import DuelError, TooLargeError
from duel.engines.race.turn import turn_for
from duel.game.policy import every_way
from duel.game.scoring import score_of
from duel.game.state import CHANCE, HIT, NOBODY, STAND, State

PIG = duel.load_rules("pig")
COIN = replace(PIG, cards={0: 1, 1: 1}, bust_on="0", race_to=2)
REPEATS = duel.load_rules(
    "flip-seven", cards={0: 1, 1: 1, 2: 2, 3: 3}, charlie=3, charlie_bonus=2, race_to=5
)
SMALL = {
    "dice": replace(PIG, cards={"1..4": 1}, race_to=7),
    "repeats": REPEATS,
    "ties go second": replace(REPEATS, tie="second", race_to=3),
    "soft hands": duel.Rules(cards={1: 2, 2: 2, 4: 2}, ace_bonus=2, target=5, race_to=7),
    "halves": duel.Rules(
        cards={0.5: 1, 1: 1, 2: 1}, decks="inf", ace_bonus=0, target=2, start_cards=1, race_to=3
    ),
}
each_game = pytest.mark.parametrize("rules", SMALL.values(), ids=SMALL)


def literal_edge(rules, players):
    """Return the first seat's edge from any state. A player is None for best play, or a function
    of the state that gives the chance of standing."""

    def start(scores, racer):
        return State(rules, scores=scores, racer=racer)

    def line(state, racer, scores, guess):
        """The edge as a + b × the edge after a turn that banks nothing, which is near `guess`."""
        if state.to_move == NOBODY:
            return Fraction(state.returns()[0]), 0
        if state.racer != racer:
            return (0, 1) if state.scores == scores else (edges(state.scores)[state.racer], 0)
        if state.to_move == CHANCE:
            chances = state.chance_outcomes()
        else:
            stands = players[racer](state) if players[racer] else Fraction(1, 2)
            chances = {STAND: Fraction(stands), HIT: 1 - Fraction(stands)}
        after = {a: line(state.apply(a), racer, scores, guess) for a, p in chances.items() if p}
        if state.to_move != CHANCE and not players[racer]:
            return (max, min)[racer](after.values(), key=lambda each: each[0] + each[1] * guess)
        return tuple(sum(chances[a] * each[i] for a, each in after.items()) for i in (0, 1))

    @cache
    def edges(scores):
        guess = Fraction(0)
        while True:
            c, d = line(start(scores, 1), 1, scores, guess)
            a, b = line(start(scores, 0), 0, scores, c + d * guess)
            if (edge := (a + b * c) / (1 - b * d)) == guess:
                return edge, c + d * edge
            guess = edge

    def edge_from(state):
        a, b = line(state, state.racer, state.scores, edges(state.scores)[1 - state.racer])
        return a + b * edges(state.scores)[1 - state.racer]

    return edge_from


def limit(total):
    def stands(state):
        wins = state.apply(STAND).returns()[state.racer] > 0
        return wins or score_of(state.hands[state.racer], state.rules).total >= total

    return stands


def chase(hand):
    mine, theirs = hand.scores
    return 1 if hand.total >= 4 else 0.5 if mine >= theirs and len(hand.cards) > 1 else 0.25


def as_player(function):
    def stands(state):
        known = state.observation(state.racer)
        return function(duel.Hand(known.cards, rules=state.rules, scores=known.scores))

    return stands


def value(rules):
    return duel.equilibrium(rules=rules, over="all").value


def test_pig_has_neller_and_pressers_chances():
    """Optimal Play of the Dice Game Pig, The UMAP Journal 25 (2004)."""
    assert (1 + value(PIG)) / 2 == pytest.approx(0.5306, abs=5e-5)
    assert duel.respond(20, rules=PIG).win == pytest.approx(0.5874, abs=5e-5)
    assert 1 - duel.respond(20, rules=PIG, seat="second").win == pytest.approx(0.4776, abs=5e-5)


@pytest.mark.parametrize(("goal", "chance"), [(2, 4 / 7), (3, 6 / 11), (4, 2236 / 4165)])
def test_a_race_with_a_coin(goal, chance):
    rules = replace(COIN, race_to=goal)
    assert value(rules) == pytest.approx(2 * chance - 1, abs=1e-12)
    assert literal_edge(rules, (None, None))(State(rules)) == pytest.approx(2 * chance - 1)


def test_the_presets_agree_with_the_plain_solver():
    """The figures are from scripts/baseline_race.cpp."""
    assert value(replace(PIG, race_ends="round")) == pytest.approx(-0.087159140698, abs=1e-11)
    assert duel.matrix(25, 20, rules=PIG).edge["25", "20"] == pytest.approx(0.086964844171)
    assert duel.matrix(25, rules="flip-seven").edge["25", "25"] == pytest.approx(-0.049897398404)
    short = duel.load_rules("flip-seven", race_to=50)
    assert value(short) == pytest.approx(-0.191492185636, abs=1e-11)


@each_game
def test_best_play_and_its_advice_equal_the_recursion(rules):
    edge_from = literal_edge(rules, (None, None))
    assert value(rules) == pytest.approx(edge_from(State(rules)), abs=1e-12)
    cards = [2] if rules.start_cards == 1 else [1, 2]
    cards = [1] if rules.highest == 2 else cards
    state = State(rules, ((), tuple(cards)), scores=(2, 1), racer=1)
    advice = duel.advise(cards, rules=rules, seat="second", scores="1,2")
    assert advice.to_dict()["scores"] == [1, 2]
    assert -advice.hit == pytest.approx(edge_from(state.apply(HIT)), abs=1e-12)
    book = duel.equilibrium(rules=rules, over="all").playbooks["second"]
    assert book(duel.Hand(cards, rules=rules, scores=(1, 2))) == (advice.action == "stand")
    stood = state.apply(STAND)
    standing = stood.returns()[0] if stood.to_move == NOBODY else edge_from(stood)
    assert -advice.stand == pytest.approx(standing, abs=1e-12)


@pytest.mark.parametrize("name", ["dice", "repeats", "soft hands"])
def test_fixed_play_and_a_reply_equal_the_recursion(name):
    rules = replace(SMALL[name], race_to=5)
    table = duel.matrix(chase, 3, rules=rules, fractions=True)
    assert table.edge["chase", "3"] == literal_edge(rules, (as_player(chase), limit(3)))(
        State(rules)
    )
    assert table.win["chase", "3"] + table.draw["chase", "3"] + table.loss["chase", "3"] == 1
    reply = duel.respond(3, rules=rules, seat="second")
    assert -reply.edge == pytest.approx(literal_edge(rules, (limit(3), None))(State(rules)))


@each_game
def test_the_simulator_agrees(rules):
    players = [2, "random", "slip:optimal,0.2", "mix:1=1,optimal=2", "pace:2,2,4", chase]
    assert duel.tournament(players, rules=rules, hands=4_000, seed=1, jobs=1).agrees


def test_the_costs_of_simple_play_are_those_of_the_matrix():
    rules = replace(PIG, race_to=50)
    found = duel.equilibrium(rules=rules, over="all")
    guide, cost = found.playbooks["first"].guide, found.rule_costs["first"]
    name = guide.rule_of_thumb.name
    edges = duel.matrix([name, guide.limit], "optimal", rules=rules).edge.array[:, 0]
    assert found.value - edges == pytest.approx([cost.against_perfect_play, guide.limit_cost])
    assert 0 < guide.rule_cost < guide.limit_cost
    assert duel.exploitability(name, rules=rules) == pytest.approx(cost.against_best_reply)
    assert found.to_dict()["first_chart"]["by_scores"]["rule_of_thumb"] == name


def test_best_play_in_pig_is_not_always_a_limit():
    ways, policy = [], resolve_one("optimal", PIG, 0).parts[0][1]
    every_way(policy, turn_for(PIG).choices, 0, ways.extend)
    assert any((way[:-1] & ~way[1:]).any() for way in ways)


def test_a_bot_that_would_count_cards_is_shortened_at_a_stated_cost(tmp_path):
    rules = duel.load_rules("flip-seven", cards={"1..4": 1, "5..6": 6}, charlie=4, race_to=20)
    bot = duel.export("optimal", tmp_path / "bot.py", rules=rules)
    stand_chance = runpy.run_path(tmp_path / "bot.py")["stand_chance"]
    shipped = duel.matrix(
        {"bot": lambda hand: stand_chance(hand.cards, scores=hand.scores)}, "optimal", rules=rules
    )
    assert bot.shortening_cost > 0
    assert bot.shortening_cost == pytest.approx(value(rules) - shipped.edge["bot", "optimal"])
    by_size = [
        (stand_chance([5, 2], scores=scores), stand_chance([4, 2, 1], scores=scores))
        for scores in product(range(20), repeat=2)
    ]
    assert (1, 0) in by_size  # on the same total, it goes on for the bonus of a fourth card


def test_a_person_who_takes_the_advice_makes_no_mistakes():
    match, choices = Match("optimal", replace(REPEATS, race_to=12), "second", seed=3), []
    while isinstance(hand := match.hand(1, choices), OpenHand):
        choices.append(match.advise(hand).action == "stand")
    mine, theirs = hand.observation.scores
    assert (len(choices) > 2, hand.mistakes) == (True, ())
    assert max(mine, theirs) >= 12
    assert hand.result == (mine > theirs) - (mine < theirs)


def test_an_episode_is_a_whole_race():
    env = duel.gym_env(3, SMALL["dice"])
    assert env.fields == ("total", "soft", "score", "their_score")
    seen, _ = env.reset(seed=1)
    over = False
    while not over:
        seen, reward, over, _, _ = env.step(int(seen[0] < 3))
        assert env.observation_space.contains(seen)
    assert reward == (1 if seen[2] >= 7 else -1)
    assert max(seen[2:]) >= 7


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: duel.matrix(lambda _: 0, rules=SMALL["halves"]), "neither strategy ever banks"),
        (lambda: duel.advise(6, rules=PIG, scores="100,0"), "is over"),
        (lambda: duel.advise(6, rules=PIG, scores="10"), "your score and theirs"),
        (lambda: duel.advise("6 1", rules=PIG), "is bust"),
        (lambda: duel.advise(16, scores="1,2"), "is for a race"),
        (lambda: duel.respond("mix:1=1,2=1", rules=COIN), "for the whole race"),
        (lambda: duel.values(rules=COIN), "depends on both scores"),
    ],
)
def test_what_has_no_meaning_is_refused(ask, cause):
    with pytest.raises(DuelError, match=cause):
        ask()


def test_a_race_that_is_too_large_is_refused():
    with pytest.raises(TooLargeError, match="race is too large"):
        duel.matrix(rules=duel.load_rules("flip-seven", race_to=2_000))


def test_the_usual_limits_stop_at_a_total_that_a_hand_can_make():
    evens = duel.Rules(cards={2: 1, 4: 1, 6: 1}, decks="inf", target=11, race_to=12)
    assert list(evens.limits) == [6, 7, 8, 9, 10]  # two who wait for 11 would never bank
    assert duel.matrix(rules=evens).edge.array.shape == (5, 5)
    assert max(replace(evens, ace_bonus=0, bust_on="repeat", target=21).limits) <= 12


def test_a_chart_past_the_highest_hand_is_not_told_of_a_target(tmp_path):
    chart = tmp_path / "chart.csv"
    chart.write_text("hand,stand\nhard 2-19,hit\nhard 20-200,stand\n")
    with pytest.raises(DuelError, match="past 105, the most that a hand holds"):
        duel.matrix(str(chart), rules=PIG)
