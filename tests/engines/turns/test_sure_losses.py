"""Nothing that duel computes stands on a certain loss. The truth is from dealing every hand."""

import runpy
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import duel
from duel.engines.exact.game import Game
from duel.engines.solver.charting import limit_in_turns
from duel.game.hands import as_sight
from duel.game.rules import SEAT_NAMES, SECOND
from duel.game.scoring import score_of
from duel.game.state import HIT, STAND, Move, State
from duel.game.strategies import Limit
from tests.engines.turns.walking import endings, rules_with_turns
from tests.generators import examples, small_rules, totals_of
from tests.output.test_bots import each_language

AS_IT_LIES = "as it lies"
ACES = duel.Rules(
    cards={"1..4": 3}, ace_bonus=4, target=8, start_cards=1, face_down=1, bust_ends=True
)


def positions(rules, seat):
    """Each position → the seat's earlier choices, and the ways in which it may yet avoid a loss.

    Those are STAND, HIT, and AS_IT_LIES if the seat is not always behind on the cards so far.
    """
    earlier, hopes = {}, defaultdict(set)
    for _, state, made in endings(rules):
        for number, (known, action) in enumerate(made[seat]):
            earlier[known] = made[seat][:number]
            if state.returns()[seat] >= 0:
                hopes[known].add(action)
            if rules.in_turns and action == STAND and gain_as_it_lies(state, known, seat) >= 0:
                hopes[known].add(AS_IT_LIES)
    return {known: (earlier[known], hopes[known]) for known in earlier}


def gain_as_it_lies(ending, known, seat):
    drawn = Counter(move.seat for move in known.moves if not move.stands)
    hands = (hand[: ending.rules.start_cards + drawn[at]] for at, hand in enumerate(ending.hands))
    return State(ending.rules, tuple(hands), (Move(0, True), Move(1, True))).returns()[seat]


def lost_by_totals(rules, found):
    """A position for each total and sight that is behind, whatever the cards that make them."""
    cells = defaultdict(list)
    for known in found:
        cells[score_of(known.cards, rules), known.seen].append(known)
    return [
        alike[0]
        for alike in cells.values()
        if not any(AS_IT_LIES in found[known][1] for known in alike)
        and any(HIT in found[known][1] for known in alike)
    ]


def table_of(known, seat):
    """The cards on the table, in no order."""
    draws = sum(move.seat != seat and not move.stands for move in known.moves)
    return tuple(sorted(known.cards)), tuple(sorted(known.face_up[1 - seat])), draws


def exported(strategy, rules, seat):
    with tempfile.TemporaryDirectory() as folder:
        duel.export(strategy, Path(folder, "bot.py"), rules=rules, seat=SEAT_NAMES[seat])
        stand_chance = runpy.run_path(Path(folder, "bot.py"))["stand_chance"]
    return lambda known: stand_chance(known.cards, told(known, seat))


def told(known, seat):
    moves = "".join("s" if move.stands else "h" for move in known.moves)
    return {"theirs": known.face_up[1 - seat], "moves": moves}


@examples(12)
@given(rules_with_turns(), st.sampled_from([1, 0]), st.data())
def test_in_games_of_turns(rules, seat, data):
    found, name = positions(rules, seat), SEAT_NAMES[seat]
    limit = data.draw(st.sampled_from(totals_of(rules)))
    reply = duel.respond(limit, rules=rules, seat=name).strategy
    perfect = duel.equilibrium(rules=rules, over="all").playbooks[name]
    bot, replier = (exported(strategy, rules, seat) for strategy in ("optimal", reply))
    for known in lost_by_totals(rules, found):
        hand = duel.Hand(known.cards, seen=known.seen, rules=rules)
        assert reply.chart(hand) == perfect.chart(hand) == 0
        if STAND not in found[known][1]:  # or else the other player may still bust
            assert bot(known) == replier(known) == 0
    lost = [known for known, (_, hopes) in found.items() if hopes == {HIT}]
    alive = {table_of(known, seat) for known, (_, hopes) in found.items() if AS_IT_LIES in hopes}
    for known in lost:
        ends_it = any(move.stands for move in known.moves[0 if rules.stand_is_final else -1 :])
        gets_there = all(bot(before) != action for before, action in found[known][0])
        if ends_it and gets_there and table_of(known, seat) not in alive:
            assert bot(known) == 0
    for known in lost[:: len(lost) // 4 + 1]:
        for against in (limit, "optimal"):
            advice = duel.advise(known.cards, against, rules=rules, seat=name, **told(known, seat))
            assert advice.action == "hit"


@examples(20)
@given(st.sampled_from(["total", "cards", "bust"]), st.data())
def test_where_the_finished_hand_is_seen(sees, data):
    size = {"target": 5, "start_cards": 1, "max_cards": 3, "charlie": None}
    rules = data.draw(small_rules(second_sees=(sees,), **size))
    limit = data.draw(st.sampled_from(totals_of(rules)))
    reply = duel.respond(limit, rules=rules, seat="second").strategy
    perfect = duel.equilibrium(rules=rules, over="all").playbooks["second"]
    lost = [
        known
        for known, (_, hopes) in positions(rules, SECOND).items()
        if STAND not in hopes and score_of(known.cards, rules).total < rules.target
    ]
    for known in lost:
        seen = as_sight(known.seen._replace(cards=None) if rules.infinite else known.seen, rules)
        hand = duel.Hand(known.cards, seen=seen, rules=rules)
        assert reply(hand) == perfect(hand) == 0
    for known in lost[:: len(lost) // 4 + 1]:
        assert duel.advise(known.cards, limit, rules=rules, seen=str(known.seen)).action == "hit"


def test_where_a_draw_is_hopeless_too():
    rules = duel.Rules(target=12, tie="first", second_sees=["total"])
    table = duel.values(10, rules=rules, seen="total 12")
    assert set(table.action[table.total < 12]) == {"hit"}
    assert table.stand[table.total < 12] == pytest.approx(-1)


@each_language
def test_a_soft_total_that_shows_has_a_row_of_its_own(run, cli, tmp_path):
    """Beside a hole card, a soft 7 may be a hard 5, but a hard 7 is an 8."""
    game = 'cards = { "1..4" = 3 }\nace_bonus = 4\ntarget = 8\nstart_cards = 1\nface_down = 1\n'
    Path("game.toml").write_text(game + 'turns = "alternate"\nbust_ends = true\n')
    rules = duel.load_rules("game.toml")
    found = cli("respond 8 --rules game.toml --seat second --save rule.csv --json").json
    calls = [[[4, 3], {"theirs": theirs}] for theirs in ([2, 1], [3, 4])]
    assert run("rule.csv", calls, tmp_path, rules=rules, seat="second") == [1, 0]
    dealt = duel.tournament(8, "rule.csv", rules=rules, hands=100_000, seed=1, jobs=1)
    assert dealt.agrees
    assert dealt.exact["8", "rule.csv"] == pytest.approx(-found["rule_edge"])


@pytest.mark.parametrize(("hidden", "bonus"), [(0, 4), (1, 0), (2, 0)])
def test_a_limit_draws_on_while_it_is_behind_what_shows(hidden, bonus):
    rules = replace(ACES, face_down=hidden, ace_bonus=bonus, decks="inf", max_cards=3)
    book = limit_in_turns("reply", Game(rules), SECOND, Limit(5, 5))
    lost = lost_by_totals(rules, positions(rules, SECOND))
    assert any(sum(known.cards) >= 5 for known in lost)
    assert not any(book(duel.Hand(known.cards, seen=known.seen, rules=rules)) for known in lost)
    assert book(duel.Hand((2, 3), seen="total 2", rules=rules)) == 1


@pytest.mark.parametrize("shown", [{"face_down": 1}, {"second_sees": ["total"]}])
def test_an_easier_bot_does_not_slip_into_a_certain_loss(shown, tmp_path):
    rules = duel.Rules(cards={"1..5": 2}, ace_bonus=0, target=8, start_cards=1, **shown)
    rules = replace(rules, bust_ends=True)
    bot = duel.export("optimal", tmp_path / "bot.py", rules=rules, seat="second", loses=0.1)
    stand_chance = runpy.run_path(tmp_path / "bot.py")["stand_chance"]
    seen = {"theirs": [5], "moves": "hs"} if rules.in_turns else {"total": 6}
    assert stand_chance([2], seen) == 0
    named = duel.export(bot.strategy, rules=rules, seat="second")
    assert named.loses == pytest.approx(0.1, abs=1e-5)


@pytest.mark.parametrize(("turns", "target"), [("whole", 9), ("alternate", 11)])
def test_a_bot_knows_what_the_order_of_their_draws_rules_out(turns, target):
    """With a target of 9, one who drew a 5 and then a 1 cannot have a 4 or more face down."""
    rules = duel.Rules(
        cards={"1..7": 1}, ace_bonus=0, target=target, start_cards=1, face_down=1, turns=turns
    )
    bot = exported("optimal", rules, SECOND)
    lost = [
        known
        for known, (earlier, hopes) in positions(rules, SECOND).items()
        if hopes == {HIT} and all(bot(before) != action for before, action in earlier)
    ]
    assert lost
    assert not [known for known in lost if bot(known)]


def test_a_rash_player_slips_only_by_drawing():
    def rash(hand):
        return 0.75 * (hand.total >= 17) if hand.total < 21 else 1

    named, written = duel.matrix(["rash:17,0.25", rash], 17).edge.array[:, 0]
    assert named == pytest.approx(written, abs=1e-12)
