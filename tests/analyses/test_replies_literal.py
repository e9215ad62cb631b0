"""Best replies, advice, outcomes and the solved game, against dealing one card at a time."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from hypothesis import assume, given, strategies as st

import duel
from duel.game.charts import Totals
from duel.game.rules import SEAT_NAMES
from tests import literal
from tests.generators import contestants, examples, limits, lineups, small_rules, whims

seats = st.sampled_from(SEAT_NAMES)
other_seat = {"first": "second", "second": "first"}.get


def close(expected):
    return pytest.approx(float(expected), abs=1e-11)


def parts(player):
    return [(1, player)] if callable(player) else player


def earned(rules, seat, me, them):
    """The edge and the chance of winning of whoever plays `me` in this seat."""
    if seat == "first":
        return literal.result(rules, me, them)[:2]
    result = literal.result(rules, them, me)
    return -result.edge, result.loss


def by_the_book(rules, book, without=None):
    """A player who looks through a playbook's exceptions, and then its rule."""
    rows = [*(each.row for each in book.exceptions if each is not without), *book.rule]

    def fits(hand, cards):
        if not isinstance(hand, Totals):
            return hand == cards
        score = literal.score(rules, cards)
        return (
            hand.low <= score <= hand.high
            and hand.soft == literal.is_soft(rules, cards)
            and hand.size in (None, len(cards))
            and (hand.high_aces is None or score - sum(cards) == hand.high_aces * rules.ace_bonus)
        )

    @cache
    def stand(cards, seen):
        for row in rows:
            shown = all(wanted in (None, got) for wanted, got in zip(row.seen, seen, strict=True))
            if shown and fits(row.hand, cards):
                return row.stand
        raise AssertionError(f"no row for {cards} after {seen}")

    return stand


def opposing_hands(rules, seat, held, them):
    """Sight → (the opponent's cards → chance), at the turn of a player who holds `held`."""
    dealt = literal.starting_hands(rules, held)
    if seat == "first":
        return {literal.Sight(): dealt}
    by_sight = {}
    for weight, player in parts(them):
        for cards, chance in literal.play(rules, player, dealt, held).items():
            by_sight.setdefault(literal.sight(rules, cards), Counter())[cards] += weight * chance
    return by_sight


def stand_hit_bust(rules, seat, held, them, opposing):
    """Each is weighted by the chances in `opposing`. The last two are None with no choice."""
    if seat == "first":
        seen = literal.sight(rules, held)
        stand = sum(
            weight * chance * literal.gain(rules, held, cards)
            for weight, player in parts(them)
            for cards, chance in literal.play(rules, player, opposing, held, seen).items()
        )
    else:
        stand = -sum(c * literal.gain(rules, cards, held) for cards, c in opposing.items())
    if literal.must_stand(rules, held):
        return stand, None, None
    after = {}
    for cards, chance in opposing.items():
        for longer, drawn in literal.next_cards(rules, held, cards):
            after.setdefault(longer, {})[cards] = chance * drawn
    hit = bust = 0
    for longer, left in after.items():
        hit += max(v for v in stand_hit_bust(rules, seat, longer, them, left)[:2] if v is not None)
        bust += sum(left.values()) * literal.is_bust(rules, longer)
    return stand, hit, bust


def most_edge(rules, seat, them):
    """What the best play gets, by looking ahead from every deal."""
    return sum(
        chance * max(v for v in stand_hit_bust(rules, seat, held, them, hands)[:2] if v is not None)
        for held, chance in literal.starting_hands(rules).items()
        for hands in opposing_hands(rules, seat, held, them).values()
    )


def pure_players(rules, seat, them):
    """Every way to answer hit or stand to each question that can come up."""
    questions = set()

    def undecided(cards, seen):
        questions.add((cards, seen))
        return Fraction(1, 2)

    earned(rules, seat, undecided, them)
    assert 4 <= len(questions) <= 8
    for answers in product((0, 1), repeat=len(questions)):
        table = dict(zip(questions, answers, strict=True))
        yield lambda cards, seen, table=table: table[cards, seen]


@pytest.mark.parametrize(
    ("seat", "keys"),
    [
        ("first", {"cards": {1: 2, 2: 2, 3: 3}, "target": 4, "ace_bonus": 2}),
        ("first", {"cards": {2: 3, 3: 3, 4: 1}, "target": 6, "second_sees": "total"}),
        ("first", {"cards": {2: 1, 3: 1}, "decks": "inf", "target": 6, "charlie": 3}),
        ("second", {"cards": {1: 1, 2: 3, 4: 3}, "target": 4, "natural": 1.5, "tie": "first"}),
        ("second", {"cards": {2: 3, 3: 3}, "target": 5, "second_sees": "bust"}),
        (
            "second",
            {"cards": {1: 2, 2: 2, 3: 2}, "target": 4, "max_cards": 2, "second_sees": "count"},
        ),
        ("second", {"cards": {2: 3, 3: 3}, "target": 4, "max_cards": 2, "second_sees": "cards"}),
    ],
)
def test_the_best_reply_is_the_best_of_all_pure_strategies(seat, keys):
    rules = duel.Rules(start_cards=1, **keys)
    low, high = rules.target - 2, rules.target - 1
    them = [
        (Fraction(1, 4), literal.limit(rules, low)),
        (Fraction(3, 4), literal.limit(rules, high)),
    ]
    results = [earned(rules, seat, me, them) for me in pure_players(rules, seat, them)]
    name = f"mix:{low}=0.25,{high}=0.75"
    assert duel.respond(name, rules=rules, seat=seat).edge == close(max(results)[0])
    edge, win = max(results, key=lambda result: result[::-1])
    winner = duel.respond(name, rules=rules, seat=seat, maximize="wins")
    assert (winner.edge, winner.win) == (close(edge), close(win))
    assert winner.edge_given_up == close(max(results)[0] - edge)


@examples(40)
@given(small_rules(), seats, st.sampled_from(["edge", "wins"]), st.data())
def test_a_reply_earns_what_it_says_and_nothing_beats_it(rules, seat, goal, data):
    them, other = data.draw(contestants(rules)), data.draw(contestants(rules))
    reply = duel.respond(them.strategy, rules=rules, seat=seat, maximize=goal)
    edge, win = earned(rules, seat, by_the_book(rules, reply.strategy), them.player)
    assert (reply.edge, reply.win) == (close(edge), close(win))
    assert reply.edge + reply.edge_given_up == close(most_edge(rules, seat, them.player))
    which = goal == "wins"
    assert earned(rules, seat, other.player, them.player)[which] <= (edge, win)[which] + 1e-11
    pair = literal.limit(rules, *map(float, reply.best_pair.split("/")))
    edge, win = earned(rules, seat, pair, them.player)
    assert (reply.best_pair_edge, reply.best_pair_win) == (close(edge), close(win))


@examples(20)
@given(
    small_rules(cards={1: 3, 2: 3, 3: 3, 4: 3}, target=7, decks=1, start_cards=1), seats, st.data()
)
def test_an_exception_is_worth_what_dropping_it_costs(rules, seat, data):
    them = data.draw(whims(rules) | limits(rules))
    reply = duel.respond(them.strategy, rules=rules, seat=seat)
    assume(reply.strategy.exceptions)
    dropped = data.draw(st.sampled_from(reply.strategy.exceptions))
    edge, _ = earned(rules, seat, by_the_book(rules, reply.strategy, dropped), them.player)
    assert dropped.worth == close(reply.edge - edge)


@examples(30)
@given(small_rules())
def test_neither_seat_can_beat_the_solved_game(rules):
    solved = duel.equilibrium(rules=rules, over="all")
    first, second = (by_the_book(rules, solved.playbooks[seat]) for seat in SEAT_NAMES)
    assert solved.exploitability < 1e-9
    assert float(most_edge(rules, "first", second)) == pytest.approx(solved.value, abs=1e-9)
    assert float(most_edge(rules, "second", first)) == pytest.approx(-solved.value, abs=1e-9)
    assert duel.matrix("optimal", rules=rules).edge.array.item() == close(solved.value)


def typed(seen):
    if seen.cards:
        return f"cards {' '.join(map(str, seen.cards))}"
    facts = [
        {True: "bust", False: "no bust", None: ""}[seen.bust],
        f"total {seen.total}" if seen.total else "",
        f"{seen.size} cards" if seen.size else "",
    ]
    return ", ".join(filter(None, facts))


@examples(70)
@given(small_rules(), seats, st.data())
def test_advice_gives_the_conditional_values(rules, seat, data):
    them = data.draw(contestants(rules))
    hands = [h for group in literal.allowed_hands(rules).values() for h in group]
    hands = [h for h in hands if not literal.is_bust(rules, h)]
    assume(hands)
    held = data.draw(st.sampled_from(hands))
    seen, opposing = data.draw(
        st.sampled_from([*opposing_hands(rules, seat, held, them.player).items()])
    )
    if rules.bust_ends and not seen.bust:  # a player has a choice only if no bust was declared
        opposing = {cards: c for cards, c in opposing.items() if not literal.is_bust(rules, cards)}
        assume(opposing)
    advice = duel.advise(held, them.strategy, rules=rules, seat=seat, seen=typed(seen))
    values = stand_hit_bust(rules, seat, held, them.player, opposing)
    stand, hit, bust = (v if v is None else v / sum(opposing.values()) for v in values)
    expected = [v if v is None else close(v) for v in (stand, hit, bust)]
    assert [advice.stand, advice.hit, advice.bust] == expected
    if hit is None or hit != stand or stand > -min(rules.natural or 1, 1):  # else both lose
        assert advice.action == ("hit" if hit is not None and hit > stand + 1e-12 else "stand")
    assert (advice.total, advice.soft) == (literal.score(rules, held), literal.is_soft(rules, held))


@examples(40)
@given(small_rules(), seats, st.data())
def test_outcomes_are_where_the_hands_end(rules, seat, data):
    first, second = (data.draw(contestants(rules)) for _ in SEAT_NAMES)
    totals = Counter()
    for (one, me), (other, them) in product(parts(first.player), parts(second.player)):
        for hands, chance in literal.showdowns(rules, me, them).items():
            hand = hands[SEAT_NAMES.index(seat)]
            total = "bust" if literal.is_bust(rules, hand) else str(literal.score(rules, hand))
            totals[total] += one * other * chance
    player = first if seat == "first" else second
    found = duel.outcomes(player.strategy, rules=rules, seat=seat, against=first.strategy).totals
    for total in {*totals, *found}:
        assert found.get(total, 0) == close(totals[total])


@examples(20)
@given(small_rules(), seats, st.data())
def test_a_ranking_weighs_the_field(rules, seat, data):
    players, field = (dict(zip("ab", data.draw(lineups(rules)), strict=False)) for _ in range(2))
    named = [{name: c.strategy for name, c in side.items()} for side in (players, field)]
    ranking = duel.rank(*named, weights={"a": 3}, rules=rules, seat=seat).ranking
    value = duel.equilibrium(rules=rules, over="all").value * (1 if seat == "first" else -1)
    weights = [3, 1][: len(field)]
    assert sorted(entry.strategy for entry in ranking) == list(players)
    assert ranking[0].edge >= ranking[-1].edge
    for entry in ranking:
        me = players[entry.strategy]
        edges = [earned(rules, seat, me.player, them.player)[0] for them in field.values()]
        mean = sum(w * edge for w, edge in zip(weights, edges, strict=True)) / sum(weights)
        assert (entry.edge, entry.worst) == (close(mean), close(min(edges)))
        gain = close(most_edge(rules, other_seat(seat), me.player) + value)
        assert entry.exploitability == gain
        assert duel.exploitability(me.strategy, rules=rules, seat=seat) == gain
