"""Play, compare, rank, outcomes, fit and values in games of turns, against every history."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import duel
from duel.analyses.lineup import optimal
from duel.analyses.play import Match, OpenHand
from duel.engines.turns.game import turn_game
from duel.game.state import HIT, STAND
from duel.output.log_file import LogFile
from tests.engines.turns import walking
from tests.engines.turns.walking import limit_player

KEYS = {"cards": {"1..7": 1}, "target": 9, "start_cards": 1, "ace_bonus": 0}
OPEN = duel.Rules(**KEYS, face_down=1, turns="alternate", max_cards=3)
SUDDEN = replace(OPEN, bust_ends=True)
PASSING = replace(OPEN, stand_is_final=False, max_cards=2)
GAMES = pytest.mark.parametrize("rules", [OPEN, SUDDEN, PASSING], ids=["open", "sudden", "passing"])
FILE = 'cards = {"1..7" = 1}\ntarget = 9\nstart_cards = 1\nace_bonus = 0\nface_down = 1\n'


@cache
def histories(rules):
    return list(walking.endings(rules))


@cache
def value(rules):
    return walking.value_by_linear_programme(histories(rules))


def limit(rules, total):
    return [(1, limit_player(rules, total))]


def perfect(rules, seat):
    policy = optimal(rules, seat).parts[0][1]
    return [(1, cache(lambda known: turn_game(rules).stand_chance(policy, known)))]


def finished(rules, first, second):
    for chance, state, made in histories(rules):
        yield chance * walking.reach(first, made[0]) * walking.reach(second, made[1]), state


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.toml").write_text(FILE + 'turns = "alternate"\n')
    return "--rules small.toml"


@GAMES
def test_mistakes_cost_what_the_histories_say(rules):
    match, opponent = Match(7, rules, "second", seed=1), limit(rules, 7)
    worth = walking.best_values(histories(rules), 1, opponent)
    assert match.best_edge == pytest.approx(worth[()])
    costs, found = [], []
    for number in range(12):
        run = ()
        while isinstance(hand := match.hand(number, [a == STAND for _, a in run]), OpenHand):
            known, action = hand.observation, (HIT, STAND)[(number + len(run)) % 2]
            chance = sum(
                p * walking.reach(opponent, made[0])
                for p, _, made in histories(rules)
                if made[1][: len(run) + 1] == (*run, (known, STAND))
                and all(later == STAND for _, later in made[1][len(run) :])
            )
            both = [worth[(*run, (known, each))] / chance for each in (STAND, HIT)]
            costs.append(max(both) - both[action])
            run += ((known, action),)
        found += [mistake.cost for mistake in hand.mistakes]
    assert found
    assert found == pytest.approx([cost for cost in costs if cost > 1e-9])


def test_a_hand_is_its_number_and_its_choices():
    match = Match("feel:6,1", OPEN, seed=5)
    assert isinstance(match.hand(1), OpenHand)
    assert match.hand(1, [True]) == Match("feel:6,1", OPEN, seed=5).play(1, lambda *_: True)
    with pytest.raises(duel.DuelError, match="over"):
        match.hand(1, [True, True])


def test_the_terminal_tells_each_move_and_hides_the_hole_card(cli, small):
    run = cli(f"play {small} --against 7 --seed 2 --seat second --hands 9 --json", stdin="s\n" * 9)
    dialogues = run.stderr.split("\nHand ")[1:]
    assert len(dialogues) == 9
    for told, hand in zip(dialogues, run.json["played"], strict=True):
        lines = [line for line in told.splitlines() if line.startswith("Your opponent")]
        hole, *drawn = hand["opponent_cards"]
        assert lines == [*(f"Your opponent draws {c}." for c in drawn), "Your opponent stands."]
        assert str(hole) not in told.partition("\n")[2].partition("You end on")[0]


@GAMES
@pytest.mark.parametrize("seat", [0, 1])
def test_outcomes_are_those_of_the_histories(rules, seat):
    players = [limit(rules, 6)] * 2
    players[seat] = [(1, walking.Moody(3).player(rules))]
    moody = duel.game.policy.Strategy.of("moody", walking.Moody(3))
    for given, player in (moody, players[seat]), (8, limit(rules, 8)):
        players[seat], totals = player, Counter()
        for chance, state in finished(rules, *players):
            total = sum(state.hands[seat])
            totals["bust" if total > 9 else str(total)] += chance
        found = duel.outcomes(given, rules=rules, seat=("first", "second")[seat], against=6)
        assert found.totals == pytest.approx({"bust": 0, **+totals})


@GAMES
def test_rank_measures_from_the_value(rules):
    for entry in duel.rank([6, 7], 5, rules=rules).ranking:
        player = limit(rules, int(entry.strategy))
        assert entry.edge == pytest.approx(walking.edge(histories(rules), player, limit(rules, 5)))
        reply = walking.best_values(histories(rules), 1, player)[()]
        assert entry.exploitability == pytest.approx(reply + value(rules), abs=5e-5)


@GAMES
def test_compare_sets_a_game_of_turns_beside_a_hidden_one(rules):
    hidden, game = duel.compare([duel.Rules(**KEYS), rules]).games
    low, high = game.bounds or (game.value, game.value)
    assert hidden.bounds is None
    assert low - 1e-9 <= value(rules) <= high + 1e-9
    ends = list(finished(rules, perfect(rules, 0), perfect(rules, 1)))
    for seat, summary in enumerate((game.first, game.second)):
        assert summary.cards == pytest.approx(sum(p * len(s.hands[seat]) for p, s in ends))
        assert summary.bust == pytest.approx(sum(p for p, s in ends if sum(s.hands[seat]) > 9))
    simple = walking.edge(histories(rules), limit(rules, int(game.first.simple)), perfect(rules, 1))
    assert game.first.simple_cost == pytest.approx(value(rules) - simple, abs=1e-4)


def test_a_game_with_too_many_openings_gets_what_can_be_had():
    wide = replace(SUDDEN, cards={"1..18": 2}, target=12, start_cards=3, max_cards=4)
    game = duel.compare([duel.Rules(**KEYS), wide]).games[1]
    assert not game.solved
    assert game.bounds[0] < game.value < game.bounds[1]
    assert duel.rank([6, 7], rules=wide).ranking[0].exploitability is None
    with pytest.raises(duel.DuelError, match="Name a limit with against"):
        duel.outcomes(7, rules=wide)


def test_a_larger_game_is_played_deal_by_deal_as_if_solved_whole():
    rules = replace(SUDDEN, cards={"1..7": 3}, target=14, start_cards=2)
    match = Match("optimal", rules, seed=1)
    review = match.review([match.play(n, lambda cards, _: sum(cards) > 10) for n in range(3)])
    assert review.by_deal
    assert "face-up cards dealt" in " ".join(review.notes)

    def rewards(against):
        env, found = duel.gym_env(against, rules), []
        for hand in range(100):
            (observation, _), over = env.reset(seed=hand), False
            while not over:
                observation, reward, over, *_ = env.step(int(observation[0] < 11))
            found.append((observation, reward))
        return found

    assert rewards("optimal") == rewards(optimal(rules, 1)) != rewards(11)


@GAMES
def test_a_log_of_play_is_fitted_and_the_promised_edge_is_true(rules, tmp_path):
    match, log = Match(8, rules, seed=4), LogFile(tmp_path / "me.csv", "me", rules, "first")
    played = [match.play(n, lambda cards, _: sum(cards) >= 8) for n in range(80)]
    for hand in played:
        log.add(hand.cards, hand.seen)
    assert any(hand.seen.bust for hand in played) == rules.bust_ends
    found = duel.fit(tmp_path / "me.csv", rules=rules)
    assert found.strategy == "8"
    truth = {
        total: -walking.edge(histories(rules), limit(rules, 8), limit(rules, total))
        for total in rules.limits
    }
    assert truth[int(found.reply.simple)] == pytest.approx(max(truth.values()))
    assert found.reply.edge.value == pytest.approx(max(truth.values()), abs=0.01)


@GAMES
def test_values_are_means_over_the_histories_that_best_play_comes_by(rules):
    games, opponent = histories(rules), limit(rules, 7)
    values, table = walking.best_values(games, 0, opponent), duel.values(7, rules=rules)

    def is_best(run):
        stand, hit = (values[(*run[:-1], (run[-1][0], action))] for action in (STAND, HIT))
        return (run[-1][1] == HIT) == (hit > stand + 1e-15)

    sums = {}
    for run in (run for run in values if run and run[-1][1] == STAND):
        chance = sum(
            chance * walking.reach(opponent, made[1])
            for chance, _, made in games
            if made[0][: len(run)] == run and all(a == STAND for _, a in made[0][len(run) :])
        )
        if chance and all(is_best(run[:end]) for end in range(1, len(run))):
            known = run[-1][0]
            cell = sums.setdefault((tuple(sorted(known.cards)), known.seen.text()), np.zeros(3))
            cell += chance, values[run], values[(*run[:-1], (known, HIT))]
    rows = {cell: at for at, cell in enumerate(zip(table.cards, table.seen, strict=True))}
    assert len(sums) > 10
    for cell, (chance, stand, hit) in sums.items():
        found = table.stand[rows[cell]], table.hit[rows[cell]]
        assert found == pytest.approx((stand / chance, hit / chance), abs=1e-4)
