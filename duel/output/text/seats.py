"""Each seat's figures on the terminal."""

import duel
from duel.output.streams import write
from duel.output.text.terminal import say, show_table
from duel.output.words.common import percent, ratio, rules_words


def show_seats(result: duel.Seats) -> None:
    say(rules_words(result.rules), *result.notes)
    say("In per cent. To win is to take the whole pot, and to draw is to share it.", "")
    columns = {"edge": [f"{100 * float(edge):+z.2f}" for edge in result.edges]}
    chances = {"win": result.wins, "draw": result.draws, "loss": result.losses}
    for title, shares in {"stderr": result.stderr, **chances}.items():
        if shares:
            columns[title] = [f"{100 * float(share):.2f}" for share in shares]
    numbers = [str(seat + 1) for seat in range(result.rules.players)]
    rows = list(zip(numbers, result.strategies, *columns.values(), strict=True))
    show_table(["seat", "plays", *columns], rows, left=2)
    if not isinstance(result.edges[0], float):
        say("", "Exactly:")
        for number, edge, win in zip(numbers, result.edges, result.wins, strict=True):
            write(f"seat {number}: edge {ratio(edge)}, win {ratio(win)}\n")
    say("", _verdict(result))


def _verdict(result: duel.Seats) -> str:
    """Which seats do best. Dealt edges that luck could have put in either order count as level."""
    best = max(result.edges)
    doubt = 3 * max(result.stderr) if result.stderr else 1e-13
    leaders = [seat for seat, edge in enumerate(result.edges) if edge >= best - doubt]
    if len(leaders) == len(result.edges):
        return f"No seat is {'' if result.exact else 'clearly '}ahead."
    who = ", ".join(f"seat {seat + 1} ({result.strategies[seat]})" for seat in leaders)
    about = "" if result.exact else "about "
    return f"Best placed: {who}, gaining {about}{percent(best)} of the stake a hand."
