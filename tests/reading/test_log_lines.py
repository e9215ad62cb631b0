"""Every line of a log is used, is plainly not play, or is refused."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given, strategies as st

from duel.core.errors import DuelError
from duel.game.rules import Rules
from duel.reading.logs.log import read_log
from tests.generators import examples
from tests.reading.test_log_shapes import played, score, values

RULES = Rules()
HANDS, DEALERS = played(17, 3)[:24], played(17, 4)[:24]
RANKS = dict(zip([*"A23456789", "10", *"JQK"], "Ace Two Three Four Five Six Seven Eight Nine Ten Jack Queen King".split(), strict=True))  # fmt: skip # noqa: E501, SIM905
SUITS = {"S": "Spades", "H": "Hearts", "D": "Diamonds", "C": "Clubs"}
STYLES = {
    "code": str,
    "rank": lambda card: card[:-1],
    "mark": lambda card: card.translate(str.maketrans("SHDC", "♠♥♦♣")),
    "word": lambda card: f"{RANKS[card[:-1]]} of {SUITS[card[-1]]}",
}

# The style of card, then the lines for a deal, a hit, a stand, a bust, and the end of a round.
PROGRAMS = {
    "one line": ("rank", "", "", "Sam: {cards}", "Sam: {cards}", ""),
    "scores": ("rank", "", "", "", "", "Sam's hand: {commas}\nSam's score: {total}"),
    "moves in rounds": (
        "code", "Round {n}\nSam hand: {cards}", "Sam hits: {card}", "Sam stands", "", "",
    ),
    "moves alone": (
        "rank", "Sam is dealt {cards}", "Sam draws a {card}", "Sam stands on {total}", "Sam busts!",
        "",
    ),
    "shown again": (
        "mark", "Sam has {cards} ({total})", "Sam hits\nSam has {cards} ({total})", "Sam stays",
        "Sam is bust", "Sam bets $10",
    ),
    "a console": (
        "rank",
        "Your cards: [{commas}], current score: {total}\nComputer's first card: {up}",
        "Type 'y' to get another card, type 'n' to pass: y\n"
        "Your cards: [{commas}], current score: {total}\nComputer's first card: {up}",
        "Type 'y' to get another card, type 'n' to pass: n",
        "You went over. You lose",
        "Your final hand: [{commas}], final score: {total}\n"
        "Computer's final hand: [{dealer}], final score: {dealer_total}\nPlay again? (y/n): y",
    ),
    "cards under a heading": (
        "word",
        "How many chips would you like to bet? 100\n\nDealer's Hand:\n <card hidden>\n {up}\n\n"
        "Player's Hand:\n {column}",
        "Would you like to Hit or Stand? Enter 'h' or 's' h\n\nPlayer's Hand:\n {column}",
        "Would you like to Hit or Stand? Enter 'h' or 's' s\nPlayer stands. Dealer is playing.",
        "Player busts!",
        "Dealer's Hand:\n {dealer_column}\nDealer's Hand = {dealer_total}\n\n"
        "Player's Hand:\n {column}\nPlayer's Hand = {total}\nPlayer's winnings stand at 90",
    ),
    "a bot on IRC": (
        "mark",
        "[21:{n:02}] <Sam> !blackjack 50\n"
        "[21:{n:02}] <@Bot> Sam, your hand: {cards} (total {total}). Dealer shows {up}.",
        "[21:{n:02}] <Sam> !hit\n[21:{n:02}] <@Bot> Sam draws {card} -> {total}",
        "[21:{n:02}] <Sam> !stand\n[21:{n:02}] <@Bot> Sam stands with {total}.",
        "[21:{n:02}] <@Bot> Sam busts with {total}!\n[21:{n:02}] <Sam> ugh, busted again",
        "[21:{n:02}] <Kim> brb 5 min\n*** Lee has joined #cards\n<@Bot> Sam now has 950 chips.",
    ),
    "an embed": (
        "mark", "", "", "", "",
        "Bot — Today at 9:{n:02} PM\n**Your hand**\n{cards}\nValue: {total}\n**Dealer hand**\n"
        "{dealer}\nValue: {dealer_total}\nResult: Dealer wins :tada:",
    ),
    "a logger": (
        "code",
        "2024-03-01 10:00:{n:02},123 INFO game: === Game {n} of 24 ===\n"
        "2024-03-01 10:00:{n:02},123 INFO game: Player 1 dealt {commas}",
        "2024-03-01 10:00:{n:02},124 INFO game: Player 1 hits and receives {card}. Total: {total}",
        "2024-03-01 10:00:{n:02},125 INFO game: Player 1 stands at {total}",
        "2024-03-01 10:00:{n:02},125 INFO game: Player 1 busted ({total})",
        "2024-03-01 10:00:{n:02},126 INFO game: Balance: 1,020",
    ),
    "a summary and no stands": (
        "rank", "Your hand: {commas}\nDealer shows: {up}", "You drew: {card}", "", "",
        "Dealer's hand: {dealer}\nYour hand: {commas}",
    ),
    "a name like a card": (
        "rank", "Jack: {cards}", "Jack: hit\nJack: {cards}", "Jack: stand", "Jack: bust", "",
    ),
}  # fmt: skip


def rounds(program, hands=HANDS):
    """The lines of each round."""
    style, deal, hit, stand, bust, end = PROGRAMS.get(program, program)
    written = []
    for n, (hand, dealer) in enumerate(zip(hands, DEALERS, strict=False), start=1):
        lines, theirs = [], list(map(STYLES[style], dealer))
        for size in range(2, len(hand) + 1):
            cards = list(map(STYLES[style], hand[:size]))
            facts = {
                "n": n, "cards": " ".join(cards), "commas": ", ".join(cards), "card": cards[-1],
                "column": "\n ".join(cards), "total": score(hand[:size]), "up": theirs[0],
                "dealer": ", ".join(theirs), "dealer_column": "\n ".join(theirs),
                "dealer_total": score(dealer),
            }  # fmt: skip
            lines.append((deal if size == 2 else hit).format(**facts))
        lines += [(stand if score(hand) <= 21 else bust).format(**facts), end.format(**facts)]
        written.append("\n".join(filter(None, lines)).split("\n"))
    return written


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("logs") / "log"

    def read(lines, **options):
        path.write_text(lines if isinstance(lines, str) else "\n".join(lines), "utf-8")
        return read_log(path, RULES, **options)

    return read


def hands_in(log):
    """The cards of all but the dealer, or the total where there are none."""
    (hands,) = (h for name, h in log.players.items() if name.title() not in ("Dealer", "Computer"))
    return Counter(hand.cards or hand.total for hand in hands.elements())


def truth(hands=HANDS):
    return Counter(map(values, hands))


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_s_output_gives_the_hands_that_were_played(read, program):
    twice = [hand for at, hand in enumerate(HANDS[:18]) for _ in range(1 + (at % 5 == 0))]
    for hands in (HANDS, twice):
        log = read(["Welcome to Blackjack 21!", *sum(rounds(program, hands), [])])  # noqa: RUF017
        assert (hands_in(log), log.skipped) == (truth(hands), 0)


CARD = re.compile(r"\b(?:10|[2-9AJQK])[SHDC♠♥♦♣]?(?![\w:])|\w+(?= of [SHDC])")
WORD = re.compile(r"\b(?:hand|cards|hits|draws|has|dealt|score)\b")
STRAY = [
    "Sam risks it: 8C",
    "then came the 4H",
    "Kim: he had K♠ Q♥ there",
    "Sam makes it 8 somehow",
]
TALK = ["Kim: nice one", "-----", "Kim: I never hit on a whim", "Lee has left", "brb 10 min"]


@examples(120)
@given(st.sampled_from(list(PROGRAMS)), st.data())
def test_one_changed_line_is_refused_or_changes_nothing_and_costs_one_hand(read, program, data):
    hands = HANDS[:16]
    lines = [line for each in rounds(program, hands) for line in each]
    at = data.draw(st.sampled_from([at for at, line in enumerate(lines) if CARD.search(line)]))
    line, spots = lines[at], [*CARD.finditer(lines[at]), *WORD.finditer(lines[at])]
    if data.draw(st.booleans()):
        start, end = data.draw(st.sampled_from(spots)).span()
        lines[at] = line[:start] + data.draw(st.sampled_from(["1O", "zaps", "7x"])) + line[end:]
    elif not line.startswith(" ") and "hand**" not in lines[at - 1]:
        lines.insert(at, data.draw(st.sampled_from(STRAY + TALK)))
    try:
        assert hands_in(read(lines)) == truth(hands)
    except DuelError as error:
        named = int(re.search(r"line (\d+)", str(error))[1])
        assert named == at + 1 or program in ("cards under a heading", "an embed")
        log = read(lines, skip_bad=True)
        assert log.skipped == 1
        assert not hands_in(log) - truth(hands)
        assert (truth(hands) - hands_in(log)).total() <= 1


GOOD = Counter([(10, 8), (10, 9), (9, 3, 8), (10, 10)])
ROWS = "cards,move\n10 8,stand\n{}\n10 9,stand\n9 3,hit\n9 3 8,stand\nK Q,stand"
TOLD = (
    "Sam has 10 8\nSam stands\n{}\nSam has 10 9\nSam stands\nSam has 9 3\nSam hits: 8\n"
    "Sam stands\nSam has K Q\nSam stands"
)
JSON = "\n".join(["{0}", "{{}}", "{1}", "{2}", "{3}"]).format(
    *(json.dumps({"cards": cards}).replace("{", "{{").replace("}", "}}") for cards in GOOD)
)


@pytest.mark.parametrize(
    ("form", "bad", "line"),
    [
        (ROWS, "6 5,double", 3),
        (ROWS, "6 5,double\n6 5 9,stand", 3),
        (ROWS, "8 8,split\n8 3,hit\n8 3 K,stand\n8 10,stand", 3),
        (ROWS, "10 X,hit\n10 2 7,stand", 3),
        (ROWS, "10 2,hit\n10 2 X,hit\n10 2 3 4,stand", 4),
        (ROWS, "10 2,gamble\n10 2 7,stand", 3),
        (ROWS, "10,7,stand", 3),
        (ROWS, '"10 7,stand', 3),
        (ROWS, '10 2,"hit\n10 2 7,stand', 3),
        ('player,cards\nA,"10,8"\n{}\nA,"10,9"\nA,"9,3,8"\nA,"K,Q"', 'A,"10,7', 3),
        ('cards,note\n10 8,\n{}\n10 9,\n9 3 8,6"\nK Q,"two\nlines"', '10 7,"lucky', 3),
        (TOLD, "Sam has 6 5\nSam doubles down and draws 9\nSam stands", 4),
        (TOLD, "Sam has 6 5\nSam doubles his stake", 4),
        (TOLD, "Sam has 8 8\nSam splits\nSam has 8 3\nSam hits: K\nSam has 8 9\nSam stands", 4),
        (TOLD, "Sam has 10 X\nSam hits: 4\nSam stands", 3),
        (TOLD, "Sam has 10 2\nSam risks it: 4\nSam hits: 2\nSam stands", 4),
        (TOLD, "Sam has 10 2\nSma hits: 7\nSam stands", 4),
        (TOLD, "Sam has 10 2\nSam receives zaps\nSam stands", 4),
        (TOLD, "Sam has 5 2\nSam gets a 3\nSam gets a Fvie of Hearts\nSam stands", 5),
        *(
            ("Sam: 10 8\n{}\nSam: 10 9\nSam: 9 3 8\nSam: K Q", f"Sam: {said}", 2)
            for said in ("nineteen", "over", "won 19", "lost 23", "bust, sadly", "ugh I went bust")
        ),
        (TOLD, "Sam has 3 4\nSam hits\nSam's cards: zaps\nSam stands", 5),
        (TOLD, "Sam has 10 2\nSam hits: ??\nSam stands", 4),
        (TOLD, "Sam has 10 7\nSam's score: 18\nSam stands", 4),
        (TOLD, "Sam has 10 6\nSam hits: K\nSam hits: 2", 5),
        (JSON, '{"cards": [10, 7', 2),
        (JSON, "Traceback: 10 7", 2),
        ("Sam: 10 8\n{}\nSam: 10 9\nSam: 9 3 8\nSam: K Q", "Sam: K X", 2),
        ("Sam: 10 8\n{}\nSam: 10 9\nSam: 9 3 8\nSam: K Q", "Sam: 6 5 9 double", 2),
        ("Sam: 10 8\n{}\nSam: 10 9\nSam: 9 3 8\nSam: K Q", "Sam: 19 maybe", 2),
        ("{}\n10 8\n10 9\n9 3 8\nK Q", "X 7", 1),
        ("{}\nplayer,cards\nA,10 8\nA,10 9\nA,9 3 8\nA,K Q", "A,10 7", 1),
        ("cards,note\n10 8,\n{}\n10 9,\n9 3 8,\nK Q,", ",10 7", 3),
        ("cards,result\n10 8,win\n{}\n10 9,win\n9 3 8,\nK Q,", "10 6,bust", 3),
        ("cards,doubled\n10 8,no\n{}\n10 9,no\n9 3 8,no\nK Q,no", "6 5 2,yes", 3),
    ],
)
def test_a_bad_hand_is_refused_at_its_line_or_costs_itself_alone(read, form, bad, line):
    text = form.format(bad)
    with pytest.raises(DuelError, match=f"line {line}: .*skip_bad"):
        read(text)
    log = read(text, skip_bad=True)
    assert (hands_in(log), log.skipped) == (GOOD, 1)


def test_a_damaged_line_among_decisions_costs_its_hand_alone(read):
    moves = [(1, "9 3", "hit"), (1, "9 3 2", "hit"), (1, "9 3 2 5", "stand"), (2, "K 9", "stand")]
    lines = [json.dumps({"game": n, "name": "Sam", "cards": c, "move": m}) for n, c, m in moves]
    lines[1] = lines[1][:20]
    log = read(lines, skip_bad=True)
    assert (hands_in(log), log.skipped) == ({(10, 9): 1}, 1)


@pytest.mark.parametrize(
    "form", ["Sam: {}", "Sam's hand: {}", "9:04 <Bot> Sam: {}", "player,cards\nSam,{}", "{}"]
)
def test_totals_and_busts_are_hands_among_those_with_cards(read, form):
    *header, line = form.split("\n")
    hands = ["10 7", "19", "10 10", "bust", "bust", "24", "9 9", "13"]
    assert hands_in(read([*header, *map(line.format, hands)])) == Counter(
        [(10, 7), 19, (10, 10), 22, 22, 24, (9, 9), 13]
    )


@pytest.mark.parametrize("header", ["", "cards,note\n"])
def test_a_round_marker_among_rows_is_not_play(read, header):
    assert hands_in(read(f"{header}Round 1\n10 7\n-- Round 2 --\n9 9")) == {(10, 7): 1, (9, 9): 1}


@pytest.mark.parametrize("name", ["007", "Ad", "Mr. X", "A.J.", "Sam (2)", "The Dude", "Drew"])
@pytest.mark.parametrize("form", ["{}: {}", "[9:04] Bot: {}'s hand: {}"])
def test_a_name_is_never_read_as_a_card_or_a_move(read, name, form):
    log = read([form.format(name, cards) for cards in ("10 7", "bust", "9 9")])
    assert (list(log.players), hands_in(log)) == ([name], {(10, 7): 1, 22: 1, (9, 9): 1})


@pytest.mark.parametrize("hand", ["10 7", "Sam: 10 7"])
def test_a_title_may_have_a_number(read, hand):
    log = read(["Week 12", hand])
    assert (hands_in(log), "taken for a title" in log.notes[0]) == ({(10, 7): 1}, True)


def test_hands_are_found_after_a_long_talk(read):
    assert hands_in(read(["Kim: nice one"] * 400 + ["Sam's hand: 5, 6, King"])) == {(5, 6, 10): 1}


def test_a_score_line_stays_with_its_hand_far_into_a_log(read):
    lines = ["Sam's hand: 10 7"] * 1_000 + ["Sam's score: 17", "Sam's hand: 9 9"]
    assert hands_in(read(lines)) == {(10, 7): 1_000, (9, 9): 1}


@pytest.mark.parametrize("header", ["dealer_value", "dealer_total", "dealer", "dealer_hand"])
def test_a_dealer_s_face_up_card_is_no_hand(read, header):
    log = read(f"player_total,{header}\n18,10\n22,4\n15,2\n20,A")
    assert hands_in(log) == Counter([18, 22, 15, 20])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("cards,then\n10 7,\n9 5,5\n10 3,K", "the column 'then'"),
        ("cards,pulled\n10H 7D,\n9H 5D,5C", "the column 'pulled'"),
        ("player;cards;\nSam;10 7;\nSam;9 5;5", "column 3"),
    ],
)
def test_draws_under_an_unknown_header_are_not_dropped(read, text, named):
    with pytest.raises(DuelError, match=f"{named} holds cards.*hit1"):
        read(text, skip_bad=True)


def test_the_advice_for_such_a_column_works_and_a_side_bet_needs_none(read):
    log = read("cards,hit1,side bet\n10 7,,5\n9 5,5,\n10 3,K,10")
    assert hands_in(log) == Counter([(10, 7), (9, 5, 5), (10, 3, 10)])


@pytest.mark.parametrize("footer", ["Total,4", "Sum:,79", "Average,19.75"])
@pytest.mark.parametrize("rows", ["Player,Total\nA,17\nA,19\nA,23", "Hand,Total\n1,17\n2,19\n3,23"])
def test_a_spreadsheet_s_footer_is_no_hand(read, rows, footer):
    assert hands_in(read(f"{rows}\n{footer}")) == Counter([17, 19, 23])


@pytest.mark.parametrize(
    "talk",
    ["Sam: ah well", "Sam: k thanks", "Sam: two more", "Kim: Sam always busts", "Sam gets lucky"],
)
@pytest.mark.parametrize("form", ["Sam: {}", "<Bot> Sam's hand: {}"])
def test_talk_with_no_card_or_total_is_passed_over(read, form, talk):
    log = read([form.format("10 7"), talk, form.format("9 9")])
    assert hands_in(log) == {(10, 7): 1, (9, 9): 1}


@pytest.mark.parametrize(
    "form", ["#{n} Sam: {cards}", "Sam: {cards} :(", "Sam's hand: {cards} ;-)"]
)
def test_a_line_s_number_or_a_smiley_is_no_part_of_its_hand(read, form):
    log = read([form.format(n=n, cards=cards) for n, cards in enumerate(["10 7", "9 9"], 1)])
    assert (list(log.players), hands_in(log)) == (["Sam"], {(10, 7): 1, (9, 9): 1})


def test_a_log_with_no_hands_says_what_became_of_its_lines(read):
    with pytest.raises(DuelError, match=r"no hands\. Line 1, 'Sam 17', .*Ann: 17"):
        read("Sam 17\nSam 19\nSam bust")


@pytest.mark.parametrize("size", [7, 8, 10])
def test_a_short_log_s_summaries_are_no_further_hands(read, size):
    lines = [line for each in rounds("a summary and no stands", HANDS[:size]) for line in each]
    assert hands_in(read(lines)) == truth(HANDS[:size])
