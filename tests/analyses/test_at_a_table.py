"""play, compare, rank, outcomes, report and fit, with three to six players."""

from dataclasses import replace
from itertools import product

import pytest

import duel
from duel.analyses.play import FinishedHand, Match
from duel.analyses.report import report
from duel.output.web.page import html

SMALL = duel.Rules(cards={1: 5, 2: 5, 3: 5, 4: 5}, target=6, ace_bonus=0, start_cards=1, players=3)
SPINS = replace(SMALL, decks="inf", second_sees=("total",), both_bust="second")
OPEN = replace(SMALL, face_down=1, turns="alternate")


@pytest.mark.parametrize(
    ("rules", "seat"), [(SMALL, 1), (SPINS, 0), (OPEN, 2), (replace(SPINS, decks=1), 0)]
)
def test_a_match_pays_what_the_seat_is_worth(rules, seat):
    match = Match("feel:4,0.5", rules, str(seat + 1), seed=1)
    played = [match.play(number, lambda cards, _: sum(cards) >= 4) for number in range(500)]
    seated = ["feel:4,0.5"] * 3
    seated[seat] = 4
    worth = duel.seats(seated, rules=rules, hands=20_000).edges[seat]
    assert match.review(played).result / 500 == pytest.approx(worth, abs=0.2)  # 3.5 errors
    assert {hand.result for hand in played} <= {-1, 0, 0.5, 2}
    assert all(len(hand.hands) == 3 and hand.hands[seat] == hand.cards for hand in played)


@pytest.mark.parametrize("decks", ["inf", 1])
def test_the_last_seat_stands_on_a_sure_win_and_no_other_does(decks):
    match = Match(6, replace(SPINS, decks=decks), seed=2)
    for number in range(60):
        first, second, third = match.play(number, lambda *_: True).hands
        best = max(total for total in map(sum, (first, second)) if total <= 6)
        assert sum(second) >= 6
        assert sum(third[:-1]) <= best
        assert sum(third) > best or sum(third) == 6


def test_a_mistake_costs_what_advise_says():
    match = Match(4, SMALL, "third", seed=1)
    hand = next(h for n in range(50) if (h := match.hand(n, [True])).cards == (1,))
    advice = duel.advise([1], against=4, rules=SMALL, seat="third")
    assert hand.mistakes[0].cost == pytest.approx(advice.hit - advice.stand)


def test_play_goes_on_unjudged_where_best_play_is_unknown():
    match = Match("optimal", OPEN, seed=1)
    hand = match.hand(1, [True])
    review = match.review([hand])
    assert isinstance(hand, FinishedHand)
    assert (review.luck, review.result) == (None, hand.result)
    assert "not judged" in review.notes[0]
    assert f"play {match.opponent}, a limit" in review.notes[1]


def test_compare_has_every_seat_of_the_wheel():
    two, three = duel.compare(["wheel"], vary={"players": "2..3"}).games
    shares = [(1 + seat.edge) / 3 for seat in three.seats]
    assert shares == pytest.approx([0.3082, 0.3296, 0.3622], abs=5e-5)
    assert (len(two.seats), three.unfairness) == (2, three.later[0].edge)


def test_rank_and_outcomes_agree_with_the_seats():
    edges = {
        (mine, theirs): duel.seats([theirs, theirs, mine], rules=SPINS).edges[2]
        for mine, theirs in product((3, 5), SPINS.limits)
    }
    for entry in duel.rank([3, 5], rules=SPINS, seat="third").ranking:
        mine = int(entry.strategy)
        assert entry.edge == pytest.approx((edges[mine, 3] + edges[mine, 5]) / 2)
        replies = [duel.respond(mine, rules=SPINS, seat=seat).edge for seat in "123"]
        assert entry.exploitability == pytest.approx(sum(replies) / 3)
    floor = duel.outcomes(5, rules=SPINS, seat="third", against=4).edge_floor
    assert floor.value == pytest.approx(min(edges[5, theirs] for theirs in SPINS.limits))
    assert duel.exploitability("optimal", rules=SPINS) == pytest.approx(0, abs=1e-9)


def test_dealt_figures_say_so():
    five = replace(SMALL, players=5, decks=2)
    ranking = duel.rank([4], [5], rules=five)
    assert not ranking.exact
    assert ranking.ranking[0].stderr > 0
    assert ranking.ranking[0].exploitability is None


def test_the_report_speaks_for_every_seat():
    found = report(rules=SPINS, hands=2_000, seed=1, jobs=1)
    page = html(found)
    assert [table.seat for table in found.advice] == ["first", "second", "third"]
    assert found.tournament.agrees
    assert "Third player" in page
    assert "two who act together" in page
    assert "both play" not in page.lower()


def test_fit_refuses_before_it_reads_the_log():
    with pytest.raises(duel.DuelError, match="A model of a player is worked out only for two"):
        duel.fit("no such log.csv", rules=SMALL)


def test_a_declared_bust_is_told_to_those_still_to_play():
    match = Match(6, replace(SMALL, bust_ends=True), "third", seed=1)
    waiting = [hand for n in range(30) if not isinstance(hand := match.hand(n), FinishedHand)]
    assert any(hand.out for hand in waiting)
    for hand in waiting:
        ends = match.hand(hand.number, [True]).hands
        assert hand.out == tuple(seat for seat in (0, 1) if sum(ends[seat]) > 6)
