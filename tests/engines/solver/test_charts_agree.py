"""A computed chart says what the adviser says, also where best play never goes."""

import numpy as np
import pytest
from hypothesis import given

import duel
from duel.engines.exact.plans import stand_chances
from duel.engines.hidden.adviser import HiddenAdviser
from duel.game.hands import parse_seen
from duel.game.rules import SEAT_NAMES, SEATS, SECOND, other_seat
from tests.generators import examples, small_rules


def contradictions(rules, seat, book, rival):
    """Each hand and sight on which the chart may take an action that the adviser calls worse."""
    adviser = HiddenAdviser(rival, rules, seat)
    game, hands = adviser.game, adviser.game.hands[seat]
    sights, choices = game.sights_of(seat), np.flatnonzero(hands.chooses & hands.possible)
    if not len(choices):
        return []
    figures = adviser.figures(choices, range(len(sights)))
    stands = np.stack(stand_chances(game, book.chart, seat), axis=1)[choices]
    lead = figures.stand - figures.hit
    right = np.where(lead > 0, stands == 1, stands == 0) | (np.abs(lead) < 1e-6)
    wrong = np.argwhere(figures.possible & ~right)
    return [(int(hands.score[choices[h]]), str(sights[s]), lead[h, s]) for h, s in wrong]


def check_solution(rules):
    books = duel.equilibrium(rules=rules, over="all").playbooks
    for seat in SEATS:
        mine, theirs = (books[SEAT_NAMES[each]] for each in (seat, other_seat(seat)))
        assert contradictions(rules, seat, mine, theirs) == []
        worths = [each.worth for each in mine.exceptions]
        assert worths == sorted(worths, reverse=True)
    return books


@examples(30)
@given(small_rules())
def test_every_row_of_a_small_solved_game(rules):
    check_solution(rules)


def test_four_twos_draw_against_eight_cards():
    rules = duel.load_rules("chat-bot")
    chart = check_solution(rules)["second"].chart
    hands = HiddenAdviser(duel.respond(17, rules=rules).strategy, rules, SECOND).game.hands[SECOND]
    assert chart.stand(hands, parse_seen("no bust, 8 cards", rules))[hands.find((2, 2, 2, 2))] == 0


@pytest.mark.parametrize("sees", ["count", "total"])
def test_every_row_of_a_best_reply(sees):
    rules = duel.Rules(second_sees=sees, target=15)
    rival = duel.respond(12, rules=rules).strategy
    reply = duel.respond(rival, rules=rules, seat="second").strategy
    assert contradictions(rules, SECOND, reply, rival) == []
