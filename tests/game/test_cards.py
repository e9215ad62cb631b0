"""Cards as people type them."""

import pytest
from hypothesis import given, strategies as st

from duel.core.errors import DuelError
from duel.game.cards import STANDARD_DECK, card_names, check_held, check_suits, parse_cards, spans
from tests.generators import examples

HUNDRED = dict.fromkeys(range(1, 101), 1)


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("10 6", (10, 6)),
        ("A,7", (1, 7)),
        ("AS Th", (1, 10)),
        ("K♠ q♥", (10, 10)),
        ("K♠️Q♥️", (10, 10)),
        ("AK", (1, 10)),
        ("10h6d", (10, 6)),
        ("SA H10", (1, 10)),
        ("10-6", (10, 6)),
        ("10 - 6", (10, 6)),
        ("A + 2 + 5", (1, 2, 5)),
        ("['A', '7']", (1, 7)),
        ("Ace of Spades and ten of hearts", (1, 10)),
        ("queen_of_clubs, deuce", (10, 2)),
        ("🂡🂮", (1, 10)),
        ("１０\u00a0６", (10, 6)),
        ("", ()),
        ([1, "K", 5], (1, 10, 5)),
        ("10 x", None),
        ("-5", None),
        ("10 -6", None),
        ("2.25", None),
        ("joker", None),
        ("sad", None),
        ("cat", None),
        ("sixteen", None),
        ("🃏", None),
        ("9" * 5000, None),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_cards_are_read_or_refused(text, cards):
    if cards is None:
        with pytest.raises(DuelError, match="Cannot read"):
            parse_cards(text, STANDARD_DECK)
    else:
        assert parse_cards(text, STANDARD_DECK) == cards


@pytest.mark.parametrize(
    ("text", "deck", "cause"),
    [
        ("11 5", STANDARD_DECK, "no 11; its cards are 1 to 10. Write an ace as A"),
        ("0", STANDARD_DECK, "no 0"),
        ("106", STANDARD_DECK, "no 106"),
        ("A", {2: 4, 3: 4}, "no A; its cards are 2, 3"),
        ("K", HUNDRED, "gives K no fixed value"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_card_that_is_not_in_the_deck_is_named(text, deck, cause):
    with pytest.raises(DuelError, match=cause):
        parse_cards(text, deck)


@examples(40)
@given(st.lists(st.integers(1, 100)).map(tuple), st.booleans())
def test_names_read_back(cards, aces):
    assert parse_cards(card_names(cards, aces), HUNDRED) == cards


def test_a_hand_cannot_hold_more_copies_than_the_shoe():
    check_held([1] * 4 + [10] * 16, STANDARD_DECK)
    with pytest.raises(DuelError, match="5 aces, and the deck has 4"):
        check_held([1] * 5, STANDARD_DECK)


def test_runs_are_shortened():
    assert spans([7, 2, 3, 6, 8, 11]) == "2, 3, 6 to 8, 11"


def test_suits_typed_under_an_ascii_locale():
    argument = "K♠ 6♥".encode().decode("ascii", "surrogateescape")
    assert parse_cards(argument, STANDARD_DECK) == (10, 6)
    for broken in "K\udce2 6", "K\ud800 6":
        with pytest.raises(DuelError, match="Cannot read"):
            parse_cards(broken, STANDARD_DECK)


@pytest.mark.parametrize(
    "text", ["AS AS", "asas", "♠A ♠A", "A♠️, 5h, 1s", "ace of spades and Ace of Spades", "🂡 AS"]
)
def test_the_same_card_twice_needs_two_decks(text):
    with pytest.raises(DuelError, match="ace of spades is there twice"):
        check_suits(text, 1)
    check_suits(text, 2)
    check_suits(text, "inf")


@pytest.mark.parametrize("text", ["A A", "AS AH", "KS QS 10S", "SA HA S5", "AS A 5S", "10 10s"])
def test_different_cards_pass_with_one_deck(text):
    check_suits(text, 1)
