"""Strategies made from others: slips, mixtures, and solved play called as a function."""

from fractions import Fraction

import pytest

import duel

SMALL = {"cards": {"1..5": 3}, "target": 9, "ace_bonus": 3}
GAMES = {
    "hidden": {},
    "cards seen": {"second_sees": "cards"},
    "put back": {"decks": "inf", "second_sees": "count,total", "charlie": 4},
}


def edge(first, second, rules, **options):
    return duel.matrix(first, second, rules=rules, **options).edge.array.item()


@pytest.mark.parametrize("game", GAMES)
def test_solved_play_and_its_slips_match_functions_that_call_it(game):
    rules = duel.Rules(**SMALL, **GAMES[game])
    book = duel.equilibrium(over="all", rules=rules).playbooks["second"]

    def careless(hand):
        return 1 if hand.total == 9 else 0.1 + 0.8 * book(hand)

    def coin(hand):
        return 1 if hand.total == 9 else 0.5

    pairs = {"optimal": lambda hand: book(hand), "slip:optimal,0.1": careless, "random": coin}
    for name, function in pairs.items():
        assert edge("feel:7,1", name, rules) == pytest.approx(edge("feel:7,1", function, rules))


def test_a_call_that_cannot_be_answered_is_refused():
    rules = duel.Rules(**SMALL, second_sees="total")
    book = duel.respond("7", rules=rules, seat="second").strategy
    assert book(duel.Hand("2 5", seen="total 8", rules=rules)) == 0
    with pytest.raises(duel.DuelError, match="goes by all that the rules show"):
        book(duel.Hand("2 5", rules=rules))
    with pytest.raises(duel.DuelError, match=r"duel\.Hand"):
        book([2, 5])


def test_slips_of_slips_are_exact():
    rules = duel.Rules(**SMALL)
    both = Fraction(7, 100) * Fraction(2, 3) + Fraction(93, 100) * Fraction(1, 3)
    twice = edge("slip:slip:7,0.07,1/3", "7", rules, fractions=True)
    assert twice == edge(f"slip:7,{both}", "7", rules, fractions=True)


def test_a_file_inside_a_name_keeps_its_spelling(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "My Bot.csv").write_text("hand,stand\nany,stand\n")
    table = duel.matrix(["MIX: Slip: My Bot.csv, 10% = 1, 17 = 1", "mix:slip:2,0.1=1,17=1"], "17")
    assert table.rows[0] == "mix:slip:My Bot.csv,10%=1,17=1"
    assert table.edge.array[0] == pytest.approx(table.edge.array[1])


def test_optimal_inside_a_name_still_goes_by_seat_at_a_larger_table():
    rules = duel.Rules(**SMALL, players=3, decks="inf", second_sees="total")
    names = ["optimal", "slip:optimal,0", "mix:optimal=1"]
    edges = duel.matrix(["7", "8"], names, rules=rules).edge.array
    assert edges == pytest.approx(edges[:, :1].repeat(3, axis=1))
