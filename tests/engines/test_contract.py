"""Every question on a small game of every engine, held against the others and the simulator."""

from dataclasses import replace

import numpy as np
import pytest

import duel
from duel.analyses.lineup import resolve_one
from duel.analyses.play import Match
from duel.analyses.report import report
from duel.core.arrays import standard_error
from duel.core.errors import UnsupportedError
from duel.engines.choose import engine_for
from duel.engines.interface import everyone
from duel.game.state import CHANCE, State

SMALL = duel.Rules(cards={1: 8, 2: 8, 3: 8}, ace_bonus=0, target=4, start_cards=1, tie="second")
GAMES = {
    "hidden": replace(SMALL, second_sees="bust"),
    "turns": replace(SMALL, face_down=1, turns="alternate"),
    "race": replace(SMALL, race_to=6, race_ends="round"),
    "table": replace(SMALL, players=3, second_sees="total", separate_decks=True),
    "simulated": replace(SMALL, players=5, tie="draw"),
}
REFUSED = {
    "race": {"values", "gains", "totals"},
    "table": {"gains"},
    "simulated": {"gains", "solve"},
}
HANDS = 20_000


@pytest.fixture(params=GAMES)
def kind(request):
    return request.param


@pytest.fixture
def rules(kind):
    return GAMES[kind]


@pytest.fixture
def engine(rules):
    return engine_for(rules, hands=HANDS)


def close_to(figure, *stderrs, slack=1e-9):
    return pytest.approx(figure, abs=slack + 4 * sum(np.max(each or 0) for each in stderrs))


def is_refused(kind, name, ask):
    """Whether this engine declines the question, which it must do with the one error."""
    if name not in REFUSED.get(kind, ()):
        return False
    with pytest.raises(UnsupportedError):
        ask()
    return True


def first_choice(rules):
    """What the first seat knows when all are dealt a 2."""
    state = State(rules)
    while state.to_move == CHANCE:
        state = state.apply(2)
    return state.observation(0)


def test_all_the_ways_to_score_fixed_strategies_agree(kind, rules, engine):
    last, (low, high) = rules.players - 1, (resolve_one(name, rules, 0) for name in (2, 3))
    profile = (*[high] * last, low)
    by_seat, one = engine.figures_by_seat(profile), engine.figures(last, [low], [profile])
    assert by_seat.accuracy.simulated == bool(engine.why_simulated) == (kind == "simulated")
    assert by_seat.figures.edge.sum() == close_to(0)
    assert sum(by_seat.figures[1:4]) == pytest.approx(np.ones(rules.players))
    edge, error = one.figures.edge.item(), one.stderr().item()
    assert by_seat.figures.edge[last] == close_to(edge, error, by_seat.stderr()[last])
    facing = engine.opposition(last, profile)
    assert facing.scores([low]).mean() == close_to(edge, error)
    assert facing.scores([low], "wins").mean() == close_to(one.figures.win.item(), error)
    seats = duel.seats(profile, rules=rules, hands=HANDS)
    assert seats.edges == pytest.approx(by_seat.figures.edge)


def test_a_best_reply_gets_its_edge_when_it_is_dealt(rules, engine):
    reply = duel.respond(2, rules=rules)
    facing = engine.opposition(0, everyone(resolve_one(2, rules, 1), rules))
    assert facing.best_edge().mean() == close_to(reply.edge, reply.stderr)
    assert reply.edge >= reply.best_pair_edge - 1e-12 >= reply.best_limit_edge - 2e-12
    assert facing.best_reply("wins").win.mean() >= reply.win - 1e-9
    dealt = duel.tournament(reply.strategy, 2, rules=rules, hands=HANDS, seed=1, jobs=1)
    assert dealt.agrees is (None if reply.simulated else True)
    assert dealt.edge.array.item() == close_to(reply.edge, dealt.stderr.array.item(), reply.stderr)
    assert Match(2, rules).best_edge == close_to(reply.edge, reply.stderr)


def test_advice_on_each_first_card_adds_up_to_the_best_edge(kind, rules, engine):
    edge = duel.respond(2, rules=rules)
    advice = [duel.advise([card], 2, rules=rules, seat="first") for card in rules.cards]
    best = np.mean([max(each.stand, each.hit) for each in advice])
    assert best == close_to(edge.edge, edge.stderr, *(each.hit_stderr for each in advice))
    assert {each.exact for each in advice} == {edge.exact}
    question = engine.question("first", (2,), None, (), None)
    assert question.observation == first_choice(rules)
    if not is_refused(kind, "values", lambda: duel.values(2, rules=rules)):
        table = duel.values(2, rules=rules)
        assert table.hit[:3] == pytest.approx([each.hit for each in advice])
        assert (len(engine.hands_and_sights(0)[1]) > 1) == rules.in_turns


def test_a_limit_ends_and_moves_as_literal_dealing_says(kind, rules, engine):
    limit = resolve_one(2, rules, 0)
    facing = engine.opposition(0, everyone(limit, rules))
    # A 2 or a 3 stands. A 1 draws once, from 7 ones, 8 twos and 8 threes.
    totals = {"2": (1 + 7 / 23) / 3, "3": (1 + 8 / 23) / 3, "4": 8 / 23 / 3, "bust": 0}
    if not is_refused(kind, "totals", lambda: duel.outcomes(2, rules=rules)):
        assert duel.outcomes(2, rules=rules).totals == pytest.approx(totals)
    assert facing.bust_and_cards(limit) == pytest.approx((0, 4 / 3))
    moves = engine.opposition(1, everyone(limit, rules))
    assert moves.offers_choices
    assert moves.stand_chance(0, limit.parts[0][1], first_choice(rules)) == 1
    hands, (by_sight,), *_ = engine.charts(0, limit)
    for chances in by_sight.values():
        assert [chances[hands.find((card,))] for card in rules.cards] == [0, 1, 1]


def test_nobody_gains_by_leaving_best_play(kind, rules, engine):
    opponents = engine.nearest_to_optimal(0)
    if is_refused(kind, "solve", engine.solve):
        assert "in place of optimal" in opponents.notes[0]
        with pytest.raises(UnsupportedError):
            duel.exploitability(3, rules=rules)
        return
    solution, best = duel.equilibrium(rules=rules, over="all"), engine.best_play()
    assert solution.exact == (solution.bounds is None) == (kind != "turns")
    assert not opponents.notes
    slack = 1e-9 + 2 * solution.doubt
    assert best.edges == close_to(solution.edges, slack=slack)
    assert engine.figures_by_seat(best.profile).figures.edge == close_to(best.edges, slack=slack)
    for seat, edge in enumerate(best.edges):
        assert engine.opposition(seat, best.profile).best_edge() == close_to(edge, slack=slack)
    assert duel.exploitability("optimal", rules=rules) == close_to(0, slack=slack)


def test_nobody_gains_by_another_limit_in_their_equilibrium(rules, engine):
    named = [resolve_one(limit, rules, 0) for limit in (2, 3)]
    found = engine.equilibrium_among([named] * rules.players)
    assert all(sum(mixture.values()) == pytest.approx(1) for mixture in found.seats)
    names = ("mix:" + ",".join(f"{n}={p}" for n, p in mixture.items()) for mixture in found.seats)
    profile = tuple(resolve_one(name, rules, 0) for name in names)
    for seat, edge in enumerate(found.edges):
        scores = engine.figures(seat, named, [profile])
        assert scores.figures.edge.max() == close_to(edge, scores.stderr().max(), found.stderr)


def test_the_other_public_questions_agree(kind, rules, tmp_path):
    table = duel.matrix([2, 3], 2, rules=rules, hands=HANDS)
    edge, error = table.edge["3", "2"], table.stderr and table.stderr["3", "2"]
    ranked = {each.strategy: each for each in duel.rank([2, 3], 2, rules=rules).ranking}
    assert ranked["3"].edge == close_to(edge, error, ranked["3"].stderr)
    agent = duel.score_agent(lambda seen: int(seen[0] < 3), 2, rules=rules)
    assert agent.edge == close_to(edge, error, agent.stderr)
    assert (agent.exploitability is None) == ("gains" in REFUSED.get(kind, ()))
    game = duel.compare([SMALL, rules]).games[1]
    bot = duel.export(3, tmp_path / "bot.py", rules=rules)
    assert game.solved == (bot.edge is not None) == (kind != "simulated")
    if game.solved:
        assert bot.edge + bot.loses == close_to(game.value, slack=1e-9 + 2 * game.doubt)
        page = report([2, 3], rules=rules, hands=HANDS, seed=1, jobs=1)
        assert page.solved.value == close_to(game.value, slack=1e-9 + 2 * game.doubt)
        assert bool(page.advice) == (kind != "race")


def test_a_stand_in_plays_a_limit_unjudged():
    match = Match("optimal", replace(GAMES["turns"], players=3), seed=1)
    assert "not judged" in match.notes[0]
    assert match.review([match.play(1, lambda cards, _: True)]).cost is None


def test_standard_errors_are_those_of_a_mean():
    assert standard_error(np.array([[1.0, 3.0], [2.0, 2.0]])).tolist() == [1, 0]


def test_the_best_of_all_comes_beside_the_best_limit(cli):
    found = cli("equilibrium --json").json
    assert found["first"] == {"17": 1}
    stands = [row["hand"] for row in found["best"]["first_chart"]["rule"] if row["stand"]]
    assert stands == ["hard 17..21", "soft 19..21"]
    assert found["best"]["rule_gains"] == duel.equilibrium().best.rule_gains
    assert duel.equilibrium([16, 17]).best is None
    limits = duel.equilibrium(rules=GAMES["turns"])
    assert limits.game_bounds[0] < limits.best.value < limits.game_bounds[1]


def test_an_exploitability_that_is_too_large_is_left_out():
    found = duel.equilibrium(rules=duel.load_rules("dice", face_down=2, second_sees=()))
    assert [max(own, key=own.get) for own in found.seats] == ["50", "62"]
    assert found.exploitability is None
    assert "exploitability is unknown" in found.notes[0]
    assert "exploitability is unknown" in repr(found)
    assert "exploitability is unknown" in found._repr_html_()
