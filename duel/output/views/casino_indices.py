"""The true counts at which decisions change, and a file of them that reads back."""

from duel.casino.analyses.indices import Indices
from duel.casino.charts import CODES
from duel.casino.index_plays import INSURANCE, Index, decision_name
from duel.casino.table import ACTIONS
from duel.core.messages import setting
from duel.output.blocks import Blocks, Figures, Headline, Notes, Paragraph, Table
from duel.output.dispatch import describe, figures, file_text
from duel.output.files import csv_text
from duel.output.words.answers import hint_lines, proof_blocks
from duel.output.words.casino import table_words

Top = int | str | None  # how many, or "all"

_USUALLY_SHOWN = 20  # unless a named set or a file chose them
_ROUND_DOWN = "To use them, round your true count down: +2.9 is +2, and -0.1 is -1."
_ROUGH_COST = (
    "With one deck the count moves in large steps, so the real cost can be a few times that."
)


def shown(result: Indices, top: Top) -> Indices:
    """The indices to list and to draw."""
    if top is None and result.source is None:
        top = _USUALLY_SHOWN
    return result.top(top) if isinstance(top, int) else result


@describe.register
def describe_indices(result: Indices, top: Top = "all", proof: bool = True) -> Blocks:
    bets = "flat bets" if "," not in result.ramp else f"the ramp {result.ramp}"
    figures = "Worth is" if result.cost is None else "Worth and cost are"
    yield Paragraph(f"{title(result)}:")
    listed = shown(result, top)
    rows = [_row(index, result.whole) for index in listed.indices]
    starred = any("(*)" in row[1] for row in rows)
    key = "(*) Only where you may not double or surrender; that still comes first." * starred
    if result.cost is None:
        header = ["decision", "play", "instead of", "true count", "worth"]
        yield Table(header, rows, left=3, key=key)
        if len(result.indices) > len(rows) and result.worth:
            share = listed.worth / result.worth
            yield Paragraph(
                f"These {len(rows)} of {len(result.indices)} hold {share:.0%} of the worth."
            )
    elif not result.from_file:
        header = ["decision", "play", "true count", "computed", "worth", "cost"]
        yield Table(header, rows, left=2, key=key)
        yield Headline(_rounding_words(listed))
        yield Notes(_ROUGH_COST * (result.rules.decks == 1), _ROUND_DOWN)
    else:
        header = ["decision", "play", "yours", "computed", "worth", "cost"]
        yield Table(header, rows, left=2, key=key)
        yield Headline(
            f"Your indices gain {1e4 * result.worth:z.2f} over the chart in all. With the computed "
            f"counts they would gain {1e4 * result.cost:.2f} more."
        )
    if len(rows) < len(result.indices):
        yield hint_lines(f"For all {len(result.indices)}, add " + setting("top", "all") + ".")
    yield Notes(
        f"{figures} in units for each 10,000 rounds, with {bets} and "
        f"{100 * result.penetration:.4g}% of the shoe dealt. The true count includes your cards "
        "and the dealer's upcard.",
        *result.notes,
        table_words(result.rules),
    )
    method = "Method: an index is where two actions cross, on the typical shoe at each true count."
    yield from proof_blocks(proof, Paragraph(method), what="the method")


def _rounding_words(result: Indices) -> str:
    cost = result.cost or 0
    share = f", or {cost / (result.worth + cost):z.1%} of their worth" if result.worth > 0 else ""
    return (
        f"In whole numbers, these gain {1e4 * result.worth:z.2f} over the chart. Rounding costs "
        f"{1e4 * cost:z.2f}{share}."
    )


def count_text(count: float, whole: bool) -> str:
    digits = 0 if whole else 1
    return f"{count:{'+' * bool(round(count, digits))}z.{digits}f}"


def _row(index: Index, whole: bool) -> list[str]:
    name, (play, instead_of) = decision_name(index), _change(index)
    count = f"{side(index)} {count_text(index.true_count, whole)}"
    worth = f"{1e4 * index.worth:z.2f}"
    if index.cost is None:
        return [name, play, instead_of, count, worth]
    best = "none" if index.best_true_count is None else count_text(index.best_true_count, False)
    return [name, play, count, best, worth, f"{1e4 * index.cost:z.2f}"]


def _change(index: Index) -> list[str]:
    """The new action and the old. (*) marks one for the hands that lack the first choice."""
    if index.play not in CODES or index.instead_of not in CODES:
        names = {"P": "split", "N": "don't split"}
        return [names.get(code, code) for code in (index.play, index.instead_of)]
    (new, new_else), (old, old_else) = CODES[index.play], CODES[index.instead_of]
    if new == old:
        return [f"{ACTIONS[new_else]} (*)", ACTIONS[old_else]]
    return [ACTIONS[new], ACTIONS[old]]


def side(index: Index) -> str:
    return "from" if index.above else "below"


def title(result: Indices) -> str:
    if result.source is None:
        return f"Indices for {result.system}"
    if not result.from_file:
        return f"The {result.source.replace(',', ' and ')} indices for {result.system}"
    return f"The indices in {result.source}, for {result.system}"


@file_text.register
def indices_file(result: Indices, extension: str = ".csv", top: Top = None) -> str:
    saved = result.top(top) if isinstance(top, int) else result
    header = ["hand", "dealer", "play", "instead of", "when", "true count"]
    return csv_text([header, *map(_file_row, saved.indices)])


def _file_row(index: Index) -> list[object]:
    # An index that names both plays is read as being for its own row alone.
    instead_of = "" if index.pair_too or index.hand == INSURANCE else index.instead_of
    return [index.hand, index.dealer, index.play, instead_of, side(index), index.true_count]


@figures.register
def _figures(result: Indices) -> Figures:
    keys = ["hand", "dealer", "play", "instead_of", "above", "true_count", "worth"]
    keys += ["best_true_count", "cost"] * (result.cost is not None)
    caption = f"{title(result)}. Worth is in units a round. {table_words(result.rules)}"
    forms = {"true_count": "+zg", "best_true_count": "+zg", "worth": "z.6f", "cost": "z.6f"}
    return Figures.of_records(result.indices, keys, caption, **forms)
