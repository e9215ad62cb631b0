"""The same hands, written in the shapes that programs give their logs."""

import json
import random
import re
from collections import Counter

import pytest

import duel
from duel.core.errors import DuelError
from duel.game.rules import Rules
from duel.reading.logs.log import read_log
from duel.reading.rules import load_rules
from tests import literal

RULES = Rules()


def values(cards):
    return tuple(int({"A": 1, "J": 10, "Q": 10, "K": 10}.get(c[:-1], c[:-1])) for c in cards)


def score(cards):
    return literal.score(RULES, values(cards))


def played(limit, seed):
    deck = [rank + suit for rank in [*"A23456789JQK", "10"] for suit in "SHDC"]
    rng = random.Random(seed)
    deals = [rng.sample(deck, 12) for _ in range(60)]
    return [next(d[:n] for n in range(2, 13) if score(d[:n]) >= limit) for d in deals]


HANDS, DEALERS = played(16, 1), played(17, 2)
ROUNDS = list(zip(range(1, 61), HANDS, DEALERS, strict=True))
J = " ".join


def decisions():
    """Each round, the cards held, the move and the card drawn."""
    for n, hand, _ in ROUNDS:
        yield from ((n, hand[:k], "hit", hand[k]) for k in range(2, len(hand)))
        if score(hand) <= 21:
            yield n, hand, "stand", ""


def table(header, rows):
    return "\n".join([header, *(",".join(f'"{cell}"' for cell in row) for row in rows)])


def story(deal, hit, stand, bust, after=""):
    lines = []
    for n, hand, other in ROUNDS:
        for k in range(2, len(hand) + 1):
            facts = {"n": n, "cards": J(hand[:k]), "card": hand[k - 1], "total": score(hand[:k])}
            facts |= {"up": other[0], "dealer": J(other), "list": hand[:k]}
            lines.append((deal if k == 2 else hit).format(**facts))
        lines += [(stand if score(hand) <= 21 else bust).format(**facts), after.format(**facts)]
    return "\n".join(lines)


WITH_CARDS = {
    "draws on later lines": story(
        "Round {n}\nPlayer hand: {cards}", "Player hits: {card}", "Player stands", "Player busts"
    ),
    "no rounds, and a summary": story(
        "Player's hand: {list} ({total})\nDealer's hand: {up} ?",
        "Player hits and draws a {card}. Total: {total}",
        "Player stands on {total}.",
        "Player busted! Dealer wins.",
        "Player's final hand: {cards}\nDealer's hand: {dealer}",
    ),
    "shown after each draw": story(
        "Hand #{n}. Count is: 0\n\tPlayer bets 10$\n\tPlayer has: {cards} = {total}\n"
        "\tDealer has: {up}",
        "\tPlayer hits {card} and has: {cards} = {total}",
        "\tPlayer stands",
        "\tPlayer busted.",
    ),
    "moves apart from cards": story(
        "--- New round ---\n12:00:01 - INFO - Player hand: {cards}\nDealer shows: {up}",
        "Player chooses to hit\nCard drawn: {card}\nPlayer hand: {cards}\nPlayer total: {total}",
        "Action: stand",
        "Bust!",
    ),
    "no stands": story("Player is dealt {cards}", "Player draws {card}", "", ""),
    "two hands a line": "\n".join(
        f"Game {n}: Player: {J(a)}, Dealer: {J(b)}" for n, a, b in ROUNDS
    ),
    "decisions": table("game,hand,action,drew", ((n, J(h), m, c) for n, h, m, c in decisions())),
    "decisions, no rounds": table(
        "PlayerCards,PlayerTotal,DealerUpcard,Move,NewCard",
        ((h, score(h), "5H", m[0].upper(), c) for _, h, m, c in decisions()),
    ),
    "after each decision": table(
        "hand,cards,decision,card_drawn", ((n, J([*h, c]), m, c) for n, h, m, c in decisions())
    ),
    "decisions in JSON": "\n".join(
        json.dumps({"hand_id": n, "player_hand": h, "action": m, "card": c or None})
        for n, h, m, c in decisions()
    ),
    "nested JSON": "\n".join(
        json.dumps({"state": {"player": {"cards": a, "total": score(a)}, "dealer": {"cards": b}}})
        for _, a, b in ROUNDS
    ),
    "a list of players": json.dumps(
        {
            f"game_{n}": {"players": [{"name": "player", "hand": a}, {"name": "dealer", "hand": b}]}
            for n, a, b in ROUNDS
        }
    ),
    "owners and totals": table(
        "player,dealer,player_total", ((a, b, score(a)) for _, a, b in ROUNDS)
    ),
    "a final hand": story(
        "Your cards: {list}, current score: {total}",
        "Your cards: {list}, current score: {total}",
        "",
        "",
        "Your final hand: {list}, final score: {total}",
    ).replace("Your", "Player's"),
    "all draws on a line": "\n".join(
        f"Round {n}\nPlayer hand: {J(h[:2])}\n" + f"Player draws {J(h[2:])}" * (len(h) > 2)
        for n, h, _ in ROUNDS
    ),
    "a row for each card": table(
        "round,who,card", ((n, "player", card) for n, hand, _ in ROUNDS for card in hand)
    ),
    "deal and draws": table("initial_hand,cards_drawn", ((h[:2], h[2:]) for h in HANDS)),
    "only owners": table("round,Player,Dealer", ROUNDS),
    "a count of hits": table("cards,hits", ((J(h), len(h) - 2) for h in HANDS)),
    "one long game": table("game,cards", ((1, J(map(str, values(h)))) for h in HANDS)),
    "both hands": table("Game,Player's Hand,Dealer's Hand", ROUNDS),
    "list of moves": table(
        "initial_hand,dealer_final,player_final,player_final_value,actions_taken",
        ((a[:2], b, [a], [score(a)], ["H"] * (len(a) - 2) + ["S"]) for _, a, b in ROUNDS),
    ),
}
WITH_TOTALS = {
    header: table(header, ((n, score(a), score(b)) for n, a, b in ROUNDS))
    for header in (
        "round,player_score,dealer_score",
        "#,Player Final Hand Value,Dealer Final Hand Value",
        "id,playerTotal,houseTotal",
        "Game No,Total (player),Total (dealer)",
        "n,player_hand,dealer_hand",
        "round,player,dealer",
    )
}


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (tmp_path / "log").write_text(text)
        return tmp_path / "log"

    return saved


def players(path):
    return {name.lower() or "player": h for name, h in read_log(path, RULES).players.items()}


def cards_of(hands):
    return Counter(hand.cards for hand in hands.elements())


@pytest.mark.parametrize("shape", WITH_CARDS)
def test_each_shape_gives_the_hands_that_were_played(saved, shape):
    found = players(saved(WITH_CARDS[shape]))
    assert cards_of(found.pop("player")) == Counter(map(values, HANDS))
    if found:
        assert cards_of(found.pop("dealer")) == Counter(map(values, DEALERS))
    assert not found


@pytest.mark.parametrize("shape", WITH_TOTALS)
def test_totals_under_long_headers(saved, shape):
    found = players(saved(WITH_TOTALS[shape]))
    assert [Counter(hand.total for hand in each.elements()) for each in found.values()] == [
        Counter(map(score, hands)) for hands in (HANDS, DEALERS)
    ]


def test_decisions_without_the_card_that_busts(saved):
    def choices(hands):
        return Counter((*h[:-1], "bust") if literal.score(RULES, h) > 21 else h for h in hands)

    path = saved(table("cards,action", ((J(h), m) for _, h, m, _ in decisions())))
    assert choices(cards_of(players(path)["player"]).elements()) == choices(map(values, HANDS))
    assert "Taken as busts" in read_log(path, RULES).notes[0]
    path = saved(table("game,player_sum,action", ((n, score(h), m) for n, h, m, _ in decisions())))
    totals = Counter(hand.total for hand in players(path)["player"].elements())
    assert totals == Counter(min(score(hand), 22) for hand in HANDS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("cards", ([J(h)] for _, h, _, _ in decisions())), "repeats the hand"),
        (table("total,action", ((score(h), m) for _, h, m, _ in decisions())), "ends on a hit"),
        ("total,action\n12,1\n19,0", "numbers for moves"),
        ("cards,action\n10 3,hit\n10 9,stand", "line 2: .*ends on a hit"),
        ("cards,action\n5 6 9,double\n10 9,stand", "line 2: .*double"),
        ("Ann's hand: 9 5\nAnn stands\nAnn hits: 4H", "line 3: .*after it has stood"),
        ("Ann's hand: 9 5\nAnn hits\nAnn stands", "more hits than cards"),
        ("total,count\n16,9\n17,8\n18,9\n19,7\n20,12\n21,5", "how often each hand came"),
        ("cards\nAS AS", "ace of spades is there twice"),
        ("cards\nA♠A♠", "twice"),
        ("Ann's hand: 4H 5S\nAnn hits: 4H\nAnn stands", "4 of hearts is there twice"),
    ],
)
def test_play_that_does_not_add_up_is_refused(saved, text, cause):
    with pytest.raises(DuelError, match=cause):
        read_log(saved(text), RULES)


@pytest.mark.parametrize(
    ("text", "hands"),
    [
        ("Ann is dealt 3\nAnn draws K\nAnn draws 2\nAnn stands on 5,5", [((3, 0.5, 2), 5.5)]),
        ("Ann's hand: 3♠\nAnn hits: ½\nAnn stands", [((3, 0.5), 3.5)]),
        ("Ann's hand: 0.5\nAnn hits: 5\nAnn stands", [((0.5, 5), 5.5)]),
        ("Ann: 5 0.5\nAnn: 7\nBet: 5", [((5, 0.5), 5.5), (None, 7)]),
    ],
)
def test_chats_of_a_game_with_halves(saved, text, hands):
    found = read_log(saved(text), load_rules("sette-e-mezzo")).players
    assert {name: [hand[:2] for hand in each] for name, each in found.items()} == {"Ann": hands}


def test_two_decks_hold_a_card_twice(saved):
    assert read_log(saved("cards\nAS AS"), Rules(decks=2)).players


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("cards,dealer_up,extra\n9 9,5,4H", "not used: .*dealer_up.*extra"),
        ("total,frequency\n17,40\n18,30", "not used: 'frequency'"),
        ("Ann: 9 9\nAnn: bsut", "Passed over as talk.*line 2"),
        ("Ann's hand: 9 9\nAnn stands\nAnn's hand: 2 3", "never played.*line 3"),
    ],
)
def test_what_is_not_used_is_told(saved, text, note):
    assert re.search(note, " ".join(read_log(saved(text), RULES).notes))


@pytest.mark.parametrize("write", [J, score])
def test_hands_as_dealt_are_doubted(saved, write):
    result = duel.fit(saved("\n".join(str(write(hand[:2])) for hand in HANDS)))
    assert result.reply is None
    assert "finished hands" in " ".join(result.players[""].notes)
