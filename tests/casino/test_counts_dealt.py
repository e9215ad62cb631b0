"""Figures at a true count, against shoes dealt card by card to a counter who sees the table."""

import numpy as np
import pytest

from duel import casino
from duel.casino import Rules

DECK = [*range(1, 11), 10, 10, 10] * 4
HI_LO = np.array([0, -1, 1, 1, 1, 1, 1, 0, 0, 0, -1], dtype=np.int8)  # by card
SHOES = 150_000

# From literal dealing, to 75% of the shoe: 15 million hands near each index, played both ways.
# Standard errors are 0.02 to 0.06.
DEALT = {
    ("hard 16", "10"): (0.20, 0.17, 0.09),
    ("hard 15", "10"): (2.70, 3.50, 3.98),
    ("hard 16", "9"): (4.42, 4.40, 4.37),
    ("hard 12", "2"): (5.12, 4.09, 3.41),
    ("hard 12", "3"): (3.48, 2.37, 1.69),
    ("hard 12", "4"): (1.55, 0.69, 0.10),
    ("hard 12", "5"): (-0.31, -1.01, -1.52),
    ("hard 12", "6"): (0.58, -0.40, -1.00),
    ("hard 13", "2"): (0.43, -0.31, -0.76),
    ("hard 13", "3"): (-0.99, -1.65, -2.28),
    ("hard 11", "A"): (-2.10, -0.23, 0.93),
    ("hard 10", "10"): (2.42, 2.80, 3.57),
    ("hard 10", "A"): (1.54, 2.65, 3.39),
    ("hard 9", "2"): (1.04, 0.97, 0.95),
    ("hard 9", "7"): (2.89, 3.20, 3.38),
    ("pair 10", "5"): (5.32, 5.10, 4.99),
    ("pair 10", "6"): (5.85, 5.07, 4.54),
}


def score(hard, has_ace):
    return np.where(has_ace & (hard <= 11), hard + 10, hard)


def dealer_total(upcard, cards):
    """Where the dealer ends, drawing along each row of `cards`."""
    hard, has_ace = np.full(len(cards), upcard, np.int8), np.full(len(cards), upcard == 1)
    for card in cards.T:
        card = card * (score(hard, has_ace) < 17)
        hard, has_ace = hard + card, has_ace | (card == 1)
    return score(hard, has_ace)


def showdown(mine, theirs):
    return np.where(mine > 21, -1, np.where(theirs > 21, 1, np.sign(mine - theirs)))


def next_cards(decks, on_the_table, near):
    """The mean count of the deals within 1 of `near`, and the nine cards that follow each."""
    rest = DECK * decks
    for card in on_the_table:
        rest.remove(card)
    shoes = np.random.default_rng(1).permuted(np.tile(np.int8(rest), (SHOES, 1)), axis=1)
    by_place = np.ascontiguousarray(shoes.T)  # [place, shoe], which is quicker to go through
    running, counts, following = HI_LO[on_the_table].sum(dtype=np.int8), [], []
    for dealt in range(1, 39 * decks):
        running = running + HI_LO.take(by_place[dealt - 1])
        if dealt % 3 == 2:
            count = running * (52 / (len(rest) - dealt))
            close = np.flatnonzero(abs(count - near) < 1)
            counts.append(count[close])
            following.append(by_place[dealt : dealt + 9].take(close, axis=1))
    return np.concatenate(counts).mean(), np.concatenate(following, axis=1).T


@pytest.mark.parametrize(
    ("decks", "cards", "upcard", "near"),
    [(1, [10, 6], 9, 4), (1, [6, 4], 1, 2), (2, [10, 7], 1, 2)],
)
def test_a_hand_at_a_count_is_worth_what_dealing_gives(decks, cards, upcard, near):
    count, following = next_cards(decks, [*cards, upcard], near)
    found = casino.hand(cards, upcard, rules=Rules(decks=decks), true_count=count)
    blackjack = (following[:, 0] == 10) & (upcard == 1)
    following = following[~blackjack]
    drawn, theirs = following[:, -1], dealer_total(upcard, following[:, :-1])
    stood = showdown(sum(cards), theirs)
    doubled = 2 * showdown(score(sum(cards) + drawn, drawn == 1), theirs)
    pairs = [(found.ev["stand"], stood), (found.ev["double"], doubled)]
    pairs += [(found.chances["stand"].win, stood > 0)]
    pairs += [(found.insurance, 3 * blackjack - 1)] * (upcard == 1)
    for figure, results in pairs:
        assert figure == pytest.approx(results.mean(), abs=4 * results.std() / len(results) ** 0.5)


@pytest.mark.parametrize(
    ("place", "decks", "insurance", "within"), [(0, 1, 1.4, 0.4), (1, 2, 2.4, 0.25), (2, 6, 3, 0.2)]
)
def test_the_illustrious_18_are_where_dealing_puts_them(place, decks, insurance, within):
    found = casino.indices(rules=Rules(decks=decks), indices="illustrious-18").indices
    counts = {(index.hand, index.dealer): index.true_count for index in found}
    assert counts.pop(("insurance", "A")) == pytest.approx(insurance, abs=0.05)  # as published
    assert counts == pytest.approx({cell: at[place] for cell, at in DEALT.items()}, abs=within)


def test_insurance_loses_at_plus_2_with_two_decks(cli):
    line = "casino hand '10 7' A --decks 2 --true-count 2"
    # An exact sum over the unseen cards gives −0.88% over all hands. A 10 and a 7 change it little.
    assert cli(f"{line} --json").json["insurance"] == pytest.approx(-0.0088, abs=0.001)
    assert "Decline insurance" in cli(line).stdout


def test_the_worth_of_insurance_is_what_the_simulator_gains(tmp_path):
    (path := tmp_path / "mine.txt").write_text("insurance: 3\n")
    rules = Rules(decks=1)
    # Insurance takes no card, so both runs are dealt the same hands. The error is about 6%.
    run = {"rules": rules, "rounds": 2e6, "seed": 1, "jobs": 1}
    gained = casino.simulate(indices=path, **run).gain - casino.simulate(**run).gain
    assert casino.indices(rules=rules, indices=path).indices[0].worth == pytest.approx(gained, 0.2)


def test_each_hand_of_a_total_is_valued_at_the_count_given():
    at = {"rules": Rules(decks=1), "true_count": 1}
    exceptions = casino.hand(16, 10, **at).exceptions
    assert len(exceptions) > 3
    for each in exceptions[:3]:
        ev = casino.hand(each.cards, 10, **at).ev
        assert max(ev, key=ev.get) == each.action
