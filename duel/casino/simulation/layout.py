"""The record that the kernels work on. Being one block of memory, it is passed as one pointer."""

from typing import Any

import numpy as np

from duel.casino.counting import MAX_STEPS
from duel.casino.rules import JOKERS, MAX_DECKS, MAX_SPLIT_HANDS

GameRecord = Any  # a record of GAME

ACE, JOKER = 1, 0
MAX_PLAYERS = 7

# A hand is its total with aces as 1, plus SOFT while an ace counts 11.
SOFT, HANDS = 32, 64
PAIR = HANDS  # plus a card: that pair's row, after those of the hands
ROWS, COLUMNS, CARDS = PAIR + 11, 32, 11
BUST, BLACKJACK = 22, 23  # as scores
MOST_CODES = 16  # in one cell, from the lowest true count to the highest
MOST_STAGES = 8192  # of a round, as `luck` follows it

# Actions are bits, so that a set of them is a number. Standing is always allowed.
STAND, HIT, DOUBLE, SPLIT, SURRENDER = 1, 2, 4, 8, 16

TAG_UNIT = 10**6  # tags have six decimals at most, so counts are kept as whole numbers
FARTHEST_COUNT = 100  # counts beyond it are tallied with it
COUNTS = 2 * FARTHEST_COUNT + 1

# Ratios that are estimated over shoes: the edge at each count, and then these.
PER_BET, PER_ROUND, PER_SEAT = range(COUNTS, COUNTS + 3)
RATIOS = COUNTS + 3
SAMPLES, X, Y, XX, XY, YY = range(6)  # the sums kept for a ratio y / x

EVEN = 4 * MAX_SPLIT_HANDS + 1  # the place of a result of 0, in half bets

_RULES = [
    ("players", "u4"),
    ("infinite", "?"),
    ("exposed", "?"),
    ("peek", "?"),
    ("early_surrender", "?"),
    ("payout", "f8"),
    ("tied_halves", "i8"),  # a tied blackjack's result, unless it is paid
    ("tied_paid", "i8"),
    ("most_hands", "u4", CARDS),
    ("after", "u1", (HANDS, 16)),  # [hand, card] → hand
    ("score", "u1", HANDS),
    ("dealer_hits", "u1", HANDS),
    ("showdown", "i1", (32, 32)),  # [the dealer's score, the player's] → −1, 0 or 1
    ("may_first", "u1", HANDS),
    ("may_after_split", "u1", (CARDS, HANDS)),  # [the card split, hand], resplits aside
]
_STRATEGY = [
    ("column", "u1", HANDS),  # by what the dealer shows
    ("indexed", "u1", (ROWS, COLUMNS)),
    ("wishes", "u1", (MOST_CODES, ROWS, COLUMNS, 2)),  # an action, and its stand-in
    ("changes_at", "f8", (MOST_CODES, ROWS, COLUMNS)),  # the count at which the next code holds
    ("insures", "?"),
    ("insure_from", "f8"),
    ("insure_below", "f8"),
    ("steps", "u4"),
    ("step_counts", "f8", MAX_STEPS),
    ("step_bets", "f8", MAX_STEPS),
    ("name_both", "u1", (COLUMNS, 2)),
    ("name_dealt", "u1", (CARDS, COLUMNS)),
    ("name_split", "u1", (CARDS, COLUMNS)),
    ("name_hit", "u1", (HANDS, COLUMNS)),
    ("name_double", "u1", (HANDS, COLUMNS)),
]
_SHOE = [
    ("random", "u8", 4),
    ("size", "u4"),
    ("cut", "u4"),
    ("dealt", "u4"),  # the place of the next card
    ("shuffled", "u4"),  # cards are shuffled only as far as they are needed
    ("end", "u4"),
    ("discards", "u4"),
    ("ran_out", "?"),
    ("count", "i8"),  # minus the weight of the cards not dealt
    ("fresh_count", "i8"),
    ("running", "?"),  # whether bets and indices go by the running count
    ("pivot", "i8"),
    ("weight", "i8", CARDS),
    ("pack", "u1", 52 + JOKERS),  # what an infinite deck draws from
    ("cards", "u1", MAX_DECKS * (52 + JOKERS)),
]
_ROUND = [
    ("hole", "u1"),
    ("first", "u1", MAX_PLAYERS),
    ("second", "u1", MAX_PLAYERS),
    ("halves", "i8", MAX_PLAYERS),  # each seat's result, apart from a blackjack's payout
    ("paid", "i8", MAX_PLAYERS),  # 1 for that payout
    ("standing", "u4"),  # hands that wait for the dealer
    ("stood", "u1", (MAX_PLAYERS * MAX_SPLIT_HANDS, 3)),  # their seat, score and half bets
]
_TALLIES = [
    ("this_shoe", "f8", (COUNTS, 2)),
    ("sums", "f8", (RATIOS, 6)),
    ("results", "i8", (2, 2 * EVEN + 2)),  # [paid, EVEN + halves]
    ("run_outs", "i8"),
    ("squares", "f8", (COUNTS, 2)),  # of each seat's result, and of the table's less its luck
]
_SAME_SHOES = [
    ("same_shoes", "?"),  # whether shoes come from a stream that play has no effect on
    ("order_random", "u8", 4),
    ("order", "u1", MAX_DECKS * (52 + JOKERS)),
]
_LUCK = [
    ("luck_start", "u4"),  # the first stage of a round; 0 if luck is left in
    ("left", "f4", CARDS),  # copies not yet dealt
    ("luck_worth", "f4", (MOST_STAGES, CARDS)),
    ("luck_following", "u2", (MOST_STAGES, CARDS)),
]
GAME = np.dtype([*_RULES, *_STRATEGY, *_SHOE, *_ROUND, *_TALLIES, *_SAME_SHOES, *_LUCK], align=True)
