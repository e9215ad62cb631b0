"""On the terminal: what each action is worth on one casino hand."""

from __future__ import annotations

from duel import casino
from duel.game.cards import card_names
from duel.output.text.terminal import say, show_table
from duel.output.words.casino import table_words
from duel.output.words.common import percent


def show_hand(result: casino.HandValues) -> None:
    rules = result.rules
    total = f"{'soft' if result.soft else 'hard'} {result.total}"
    if result.total == 21 and len(result.cards) == 2:
        total = "blackjack"
    held = f"{card_names(result.cards)} ({total})" if result.cards else total
    peeked = rules.peek and result.dealer in ((1,), (10,))
    say(
        table_words(rules),
        "",
        f"Holding {held} against {card_names(result.dealer)}"
        f"{', once the peek has found no blackjack' * peeked}:",
        "",
    )
    rows = []
    for action, gain in result.ev.items():
        chances = result.chances.get(action)
        ends = [f"{chance:.2%}" for chance in vars(chances).values()] if chances else []
        rows.append([action, f"{gain:+.2%}", *ends])
    show_table(["", "edge", "win", "push", "lose"], rows)
    say("")
    say(f"{result.best.capitalize()}: {_reason(result)}.", style="bold")
    if result.insurance is not None:
        advice = "Take" if result.insurance > 1e-12 else "Decline"
        say(f"{advice} insurance: its edge is {percent(result.insurance, True)} of its own stake.")
    if "split" in result.ev:
        say("The split is read as CDZ-: each hand plays as the same cards would unsplit.")
    say(*result.notes)


def _reason(result: casino.HandValues) -> str:
    others = {action: gain for action, gain in result.ev.items() if action != result.best}
    if not others:
        return "there is no other choice"
    second = max(others, key=others.__getitem__)
    lead = result.ev[result.best] - others[second]
    if lead < -1e-12 and result.true_count is not None:
        return (
            f"so say the indices, which go by your total; by the figures above, {second} is "
            f"{percent(-lead)} of the bet better"
        )
    if lead < -1e-12 and result.best != "surrender" and not result.cards:
        return f"it does best over all these hands, and only those of two cards may {second}"
    if lead < -1e-12:  # only early surrender is chosen on other figures than those shown
        return "it does best before the peek, while the dealer may still have blackjack"
    if lead < 1e-12:
        return f"it is just as good to {second}"
    return f"it beats the next best, {second}, by {percent(lead)} of the bet"
