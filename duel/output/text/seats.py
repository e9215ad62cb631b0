"""Each seat's figures on the terminal."""

import duel
from duel.output.streams import write
from duel.output.text.terminal import say, show_table
from duel.output.words.common import percent, ratio, rounded, rules_words


def show_seats(result: duel.Seats) -> None:
    say(rules_words(result.rules), *result.notes)
    say("In per cent. To win is to take the whole pot, and to draw is to share it.", "")
    errors = result.stderr or [0.0] * len(result.edges)
    edges = list(zip(result.edges, errors, strict=True))
    columns = {"edge": [rounded(edge, error)[:-1] for edge, error in edges]}
    if result.stderr:
        columns["stderr"] = [rounded(error, error, signed=False)[:-1] for error in errors]
    # A chance that is dealt has a standard error of at most 1 / (2 √hands).
    doubt = result.hands and result.hands**-0.5 / 2
    for title, shares in {"win": result.wins, "draw": result.draws, "loss": result.losses}.items():
        columns[title] = [rounded(share, doubt, signed=False)[:-1] for share in shares]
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
    doubt = 3 * max(result.stderr) + 1e-13 if result.stderr else 1e-13
    leaders = [seat for seat, edge in enumerate(result.edges) if edge >= best - doubt]
    if len(leaders) == len(result.edges):
        return f"No seat is {'clearly ' * any(result.stderr or ())}ahead."
    who = ", ".join(f"seat {seat + 1} ({result.strategies[seat]})" for seat in leaders)
    gain = f"about {rounded(best, max(result.stderr), False)}" if result.stderr else percent(best)
    return f"Best placed: {who}, gaining {gain} of the stake a hand."
