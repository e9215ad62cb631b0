"""`compare` against a small deck dealt one card at a time."""

import pytest

import duel
from tests import literal

SMALL = {"cards": {1: 2, 2: 2, 3: 2, 4: 2}, "target": 6, "ace_bonus": 3, "start_cards": 1}
GAMES = {
    "hidden": duel.Rules(**SMALL),
    "ties": duel.Rules(**SMALL, tie="second", both_bust="closer"),
    "count": duel.Rules(**SMALL, second_sees=["count"]),
    "total": duel.Rules(**SMALL, second_sees=["total"], natural=1.5, charlie=3),
    "dice": duel.Rules(**SMALL | {"start_cards": 2}, decks="inf", second_sees=["bust"]),
}


def player_of(rules, chart):
    """A chart's rows, looked up one hand at a time."""

    def holds(hand, cards):
        if not hasattr(hand, "soft"):
            return hand == cards
        score = literal.score(rules, cards)
        return (
            hand.low <= score <= hand.high
            and hand.soft in (None, literal.is_soft(rules, cards))
            and hand.size in (None, len(cards))
            and hand.high_aces in (None, (score - sum(cards)) // rules.ace_bonus)
        )

    def stand(cards, seen):
        rows = [
            row
            for row in chart.rows
            if holds(row.hand, cards)
            and all(mine in (None, shown) for mine, shown in zip(row.seen, seen, strict=True))
        ]
        return max(rows, key=lambda row: row.precedence).stand if rows else 1

    return stand


@pytest.mark.parametrize("name", GAMES)
def test_every_figure_is_what_dealing_gives(name):
    rules = GAMES[name]
    game = duel.compare([rules, GAMES["hidden"]], careless=3).games[0]
    books = duel.equilibrium(rules=rules, over="all").playbooks
    first, second = (player_of(rules, books[seat].chart) for seat in ("first", "second"))
    dealt, ends = literal.result(rules, first, second), literal.showdowns(rules, first, second)
    assert (game.value, game.draw) == pytest.approx((dealt.edge, dealt.draw), abs=1e-12)
    for place, seat in enumerate((game.first, game.second)):
        sign = (1, -1)[place]

        def cost(name, place=place, sign=sign):
            player = literal.limit(rules, *map(int, name.split("/")))
            players = (first, player) if place else (player, second)
            return sign * (dealt.edge - literal.result(rules, *players).edge)

        found = seat.edge, seat.win, seat.bust, seat.cards, seat.careless_cost, seat.simple_cost
        expected = (
            sign * dealt.edge,
            dealt.loss if place else dealt.win,
            sum(p for hands, p in ends.items() if literal.is_bust(rules, hands[place])),
            sum(p * len(hands[place]) for hands, p in ends.items()),
            cost("3"),
            cost(seat.simple),
        )
        assert found == pytest.approx(expected, abs=1e-12)
        least = min(cost(f"{hard}/{soft}") for hard in rules.limits for soft in rules.limits)
        assert seat.simple_cost == pytest.approx(least, abs=1e-12)


def test_flags_override_every_game(cli):
    games = cli("compare eleven-cards wheel --tie second --json").json["games"]
    named = [(game["name"], game["rules"]["tie"]) for game in games]
    assert named == [("eleven-cards", "second"), ("wheel", "second")]


def test_text_fits_and_the_plot_is_written(cli, tmp_path):
    run = cli("compare dice wheel --plot games.png")
    assert "Fairest: wheel, where the second seat gains" in run.stdout
    assert max(map(len, run.stdout.splitlines())) <= 80
    assert (tmp_path / "games.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("games", ["wheel", ["wheel"], ["wheel"] * 21])
def test_too_few_or_too_many_games_are_refused(games):
    with pytest.raises(duel.DuelError, match="from 2 to 20"):
        duel.compare(games)
