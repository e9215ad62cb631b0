"""A computed strategy as a hit/stand chart, with its rule in words and its exceptions."""

import textwrap
from collections.abc import Sequence
from itertools import groupby, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm, to_rgba_array
from matplotlib.figure import Figure

from duel.core.arrays import Array
from duel.engines.solver.charting import Playbook, ScoreGuide
from duel.game.cards import Points
from duel.game.hands import NOTHING, Seen
from duel.game.rules import Rules
from duel.output.plots.canvas import drawing, extent, legible
from duel.output.plots.heatmap import colour_cells, inches, name_ticks
from duel.output.plots.palette import HIT, INK, MIXED, MUTED, STAND, ink_on
from duel.output.words.common import plural, rules_words, sentence
from duel.output.words.playbook import (
    STOPS_KEY,
    book_words,
    by_sight,
    by_total,
    exception_lines,
    face_up_words,
    is_blind,
    rule_words,
    sight_rules,
    stop_alike,
    worth_meaning,
)

_LETTERS = "HMS"  # by a cell's action: 0, 1 or 2
_COLOURS = to_rgba_array([HIT, MIXED, STAND])
_CELL = 0.34  # inches
_LARGEST_SIDE = 10.0
_SMALLEST_LETTERED = 0.22  # narrower cells share one letter for each run
_LINE = 0.2
_SENTENCE = 85  # letters on a line
_MOST_SIGHTS = 120
_SAMPLE = 25
_MOST_LISTED = 12
_STOPS_SIDE = 5.0  # inches
_STOPS_WRITTEN = 10  # along a side


def plot_playbooks(
    playbooks: Sequence[Playbook],
    rules: Rules,
    title: str,
    lead: str = "",
    remarks: Sequence[str] = (),
) -> Figure:
    """Draw one playbook, or one for each seat."""
    mixed = any(0 < row.stand < 1 for book in playbooks for row in book.rule)
    key = "H (orange): hit. S (blue): stand." + " M (grey): mix the two." * mixed
    if any(book.exceptions for book in playbooks):
        key += " A dot: some exact hands are exceptions."
    notes = [key + " Blank: no such choice comes up." * (not playbooks[0].simple), *remarks]
    if playbooks[0].guide:
        notes[0] = STOPS_KEY
    one_map = stop_alike(playbooks)
    if one_map and len({book_words(book, rules) for book in playbooks}) == 1:
        playbooks = playbooks[:1]
    with drawing(title, f"{lead} {rules_words(rules)}".strip(), notes) as canvas:
        top = 0.0
        for book in playbooks:
            whose = f"{book.seat.capitalize()} player: " if len(playbooks) > 1 else ""
            if book.guide:
                words = sentence(f"{whose}as a rule of thumb, {book_words(book, rules)}")
                _write(canvas, top, words, size=11, weight="bold")
                if book is playbooks[-1] or not one_map:
                    where = ", in either seat" * one_map
                    _draw_stops(canvas, _below(canvas, 0.5), book.guide, rules, where)
            else:
                _draw(canvas, top, book, rules, whose)
            top = _below(canvas, 0.5)
    return canvas


def _draw(canvas: Figure, top: float, book: Playbook, rules: Rules, whose: str) -> None:
    rule = by_sight(book)
    sees = not is_blind(book)
    sights = _sample(list(rule))
    cue = "the total that they show" if rules.in_turns else "what was seen"
    one_case = not sees or (book.simple and len(rule) == 1)
    heading = rule_words(book.rule, rules) if one_case else f"play by {cue}"
    if len(sights) < len(rule):
        heading += f" (a sample: {len(sights)} of {len(rule):,} sights)"
    _write(canvas, top, sentence(whose + heading), size=11, weight="bold")
    charts = {seen: by_total(rule[seen], rules) for seen in sights}
    kinds = sorted({soft for chart in charts.values() for soft in chart})
    names = {soft: ("soft" if soft else "hard") * rules.soft_cards for soft in kinds}
    top, left = _below(canvas, 0.65), 0.0
    if sees:
        for soft in kinds:
            lines = [(_sight_name(seen, rules), seen, soft) for seen in sights]
            axes = _chart(canvas, left, top, book, charts, lines)
            axes.set_xlabel(f"Your {names[soft]} total".replace("  ", " "), loc="left")
            if left:
                axes.set_yticks([])
            else:
                axes.set_ylabel("They show" if rules.in_turns else "Seen")
            left += inches(axes)[0] + _CELL
    elif kinds:
        lines = [(names[soft], NOTHING, soft) for soft in kinds]
        _chart(canvas, left, top, book, charts, lines).set_xlabel("Your total", loc="left")
    if book.simple:  # it is all in its chart
        return
    if sees:
        _list_rules(canvas, book, rules)
    _list_exceptions(canvas, book, rules)


def _draw_stops(canvas: Figure, top: float, guide: ScoreGuide, rules: Rules, where: str) -> None:
    """Colour each pair of scores by where best play stops, and write that at some of them."""
    for soft, stops in enumerate(guide.stops[: 1 + rules.soft_cards]):
        goal = len(stops)
        totals, half = stops[:, :goal] * rules.step, rules.step / 2
        axes = canvas.add_axes(
            (soft * (_STOPS_SIDE + 1), top - _STOPS_SIDE, _STOPS_SIDE, _STOPS_SIDE)
        )
        ends = (-half, goal * rules.step - half)
        # A logarithmic scale without its extremes, or the endgame would wash out all the rest.
        low, high = np.percentile(totals, [5, 95])
        colours = axes.imshow(
            totals,
            "Blues",
            LogNorm(low, high + 1),
            origin="lower",
            extent=(*ends, *ends),
            interpolation="none",
        )
        count = min(goal, _STOPS_WRITTEN // (1 + rules.soft_cards))
        places = ((np.arange(count) + 0.5) * goal / count).astype(int).tolist()
        for mine, theirs in product(places, places):
            total = totals[mine, theirs]
            ink = ink_on(colours.to_rgba(np.array([total]))[0])
            at = rules.points(theirs), rules.points(mine)
            axes.text(*at, f"{total:g}", color=ink, ha="center", va="center", in_layout=False)
        kind = ("hard ", "soft ")[soft] * rules.soft_cards
        axes.set_title(f"The {kind}total on which best play stops{where}", size=10, loc="left")
        axes.set(xlabel="Their score", ylabel="Your score")


def _sight_name(seen: Seen, rules: Rules) -> str:
    return face_up_words([seen], rules) if rules.in_turns else seen.text(rules.soft_cards)


def _sample(sights: list[Seen]) -> list[Seen]:
    """The sights in order; of very many, a few from each part of their range."""
    sights = sorted(
        sights, key=lambda s: (bool(s.soft), bool(s.bust), s.total or 0, s.size or 0, s.cards or ())
    )
    if len(sights) <= (_SAMPLE if any(seen.cards for seen in sights) else _MOST_SIGHTS):
        return sights
    # High totals are made in far more ways, so every total gets its turn before any gets a second.
    groups = [list(group) for _, group in groupby(sights, lambda seen: (seen.bust, seen.total))]
    chosen = [seen for group in _spread(groups, _SAMPLE) for seen in group[:1]]
    rest = _spread([seen for group in groups for seen in group[1:]], _SAMPLE - len(chosen))
    kept = {*chosen, *rest}
    return [seen for seen in sights if seen in kept]


def _spread(items: list[Any], most: int) -> list[Any]:
    return [items[round(i)] for i in np.linspace(0, len(items) - 1, min(most, len(items)))]


def _chart(
    canvas: Figure,
    left: float,
    top: float,
    book: Playbook,
    charts: dict[Seen, dict[bool, dict[Points, float]]],
    lines: list[tuple[str, Seen, bool]],
) -> Axes:
    """A row for each line: its name, what was seen, and whether the hands are soft."""
    rows = [charts[seen].get(soft, {}) for _, seen, soft in lines]
    totals = sorted(set[Points]().union(*rows))
    chances = np.array([[row.get(total, np.nan) for total in totals] for row in rows])
    actions = np.where(np.isnan(chances), -1, (chances > 0).astype(int) + (chances == 1))
    height, width = (min(count * _CELL, _LARGEST_SIDE) for count in actions.shape)
    axes = canvas.add_axes((left, top - height, width, height))
    roomy = width / len(totals) >= _SMALLEST_LETTERED
    cells = np.ma.masked_less(actions, 0)
    colour_cells(axes, cells, roomy, cmap=ListedColormap(_COLOURS), vmin=0, vmax=2)
    name_ticks(axes.xaxis, list(map(str, totals)))
    name_ticks(axes.yaxis, [name for name, _, _ in lines])
    _letter(axes, actions, roomy)
    excepted = {(each.row.seen, each.total.soft, each.total.low) for each in book.exceptions}
    marked = np.array([[(seen, soft, t) in excepted for t in totals] for _, seen, soft in lines])
    down, across = np.nonzero(marked)
    inks = [ink_on(colour) for colour in _COLOURS[actions[marked]]]
    axes.scatter(across + 0.29, down - 0.29, s=14 if roomy else 3, c=inks or INK, linewidths=0)
    return axes


def _letter(axes: Axes, actions: Array, roomy: bool) -> None:
    """A letter in each cell; where they are small, in each run of cells that has room for one."""
    width, height = inches(axes)
    spill = int(0.7 * _LINE * len(actions) / height)  # the rows that a letter covers on each side
    style: dict[str, Any] = {"size": 9, "ha": "center", "va": "center", "in_layout": False}
    for down in range(spill, len(actions) - spill, 1 + 7 * spill):
        covered = actions[down - spill : down + spill + 1]
        row = np.where((covered == actions[down]).all(axis=0), actions[down], -1).tolist()
        for (action, _), run in groupby(enumerate(row), lambda cell: (cell[1], cell[0] * roomy)):
            places = [place for place, _ in run]
            if action >= 0 and len(places) * width / len(row) > _LINE / 2:
                middle, ink = (places[0] + places[-1]) / 2, ink_on(_COLOURS[action])
                axes.text(middle, down, _LETTERS[action], color=ink, **style)


def _list_rules(canvas: Figure, book: Playbook, rules: Rules) -> None:
    every = sight_rules(book, rules)
    listed = _spread(every, _MOST_LISTED)
    partial = len(listed) < len(every) or any(row.seen.cards for row in book.rule)
    _table(canvas, f"In words{', for some sights' * partial}:", ["seen", "rule"], listed)


def _list_exceptions(canvas: Figure, book: Playbook, rules: Rules) -> None:
    if not book.exceptions:
        _write(canvas, _below(canvas, 0.25), "There are no exceptions by exact cards.")
        return
    listed = exception_lines(book, rules, _MOST_LISTED)
    skipped = not any(line.seen for line in listed)
    rows = [[e.seen, e.cards, e.total, e.action, e.worth_words("–")][skipped:] for e in listed]
    count = plural(len(book.exceptions), "exception")
    if len(listed) < len(book.exceptions):
        count = f"The {len(listed)} that matter most of {count}"
    header = ["seen", "cards", "total", "instead", "worth"][skipped:]
    title = f"{count}, with {worth_meaning(book)}:"
    _table(canvas, title, header, rows, figures=True)


def _table(
    canvas: Figure,
    heading: str,
    header: list[str],
    rows: Sequence[Sequence[str]],
    figures: bool = False,
) -> None:
    """Columns of text under all that is drawn. With `figures`, the last is set to the right."""
    _write(canvas, _below(canvas, 0.3), heading, weight="bold")
    top, left = _below(canvas, _LINE), 0.0
    for column, cells in enumerate(zip(header, *rows, strict=True), start=1):
        texts = [
            canvas.text(
                left,
                top - line * _LINE,
                textwrap.shorten(legible(cell), _SENTENCE, placeholder=" …"),
                color=INK if line else MUTED,
            )
            for line, cell in enumerate(cells)
        ]
        right = max(text.get_window_extent().x1 for text in texts) / canvas.dpi
        for text in texts if figures and column == len(header) else ():
            text.set(x=right, ha="right")
        left = right + 0.3


def _write(canvas: Figure, top: float, words: str, **style: Any) -> None:
    lines = textwrap.fill(legible(words), _SENTENCE, max_lines=6, placeholder=" …")
    canvas.text(0, top, lines, va="top", **style)


def _below(canvas: Figure, gap: float) -> float:
    return float(extent(canvas).y0 - gap)
