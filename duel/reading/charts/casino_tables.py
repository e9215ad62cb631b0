"""Finds the tables of a file that hold a strategy chart, and reads each by its layout."""

from contextlib import nullcontext, suppress
from functools import partial
from itertools import islice

from duel.casino.rules import Rules
from duel.casino.table import column_names
from duel.errors import DuelError, quoted
from duel.reading.charts.casino_cells import (
    MANY,
    ChartLine,
    code_of,
    column_name,
    section_name,
    tidy,
)
from duel.reading.charts.casino_layout import filled_rows, grid_lines, header_columns
from duel.reading.charts.casino_lists import is_list_header, json_chart, listed_lines, role_of
from duel.reading.charts.casino_turned import upright
from duel.reading.tables.files import read_file, sheets_of
from duel.reading.tables.records import is_json, json_errors, json_tree
from duel.reading.tables.separated import ANY_SEPARATOR, stretch
from duel.reading.tables.sheet import HEADER_WITHIN, Sheet
from duel.reading.tables.text import FilePath, Text, refusal

MAX_CHART_BYTES = 2_000_000


def written_lines(path: FilePath, rules: Rules) -> tuple[list[ChartLine], list[str]]:
    """Return a file's lines of actions, and notes on what was left out or assumed."""
    file, names = read_file(path, MAX_CHART_BYTES), column_names(rules)
    if isinstance(file, Text) and is_json(file):
        with json_errors(file.source):
            lines, unused, assumed = json_chart(file.source, json_tree(file), rules)
        if assumed:
            _check_order(file.source, lines, rules)
        if lines:
            order = f"The chart names no upcards: its lists are read as {names[0]} to {names[-1]}."
            return lines, [order] * assumed + _unused_note(unused)

    sheets = upright(sheets_of(file, partial(_sample, rules)), rules)
    sections = {sheet: section_name(tidy(sheet.title)) for sheet in sheets}
    layouts = _layouts(sheets, sections, rules)
    if not layouts:
        raise refusal(
            file.source,
            f"it has no header row that names the dealer's {'hands' if rules.exposed else 'cards'}"
            f', like "hand,{names[0]},{names[1]},...,{names[-1]}", nor one like '
            '"hand,dealer,action"',
        )
    # If each section has a sheet of its own, another sheet can add only surrenders.
    whole = {"hard", "soft", "pair"}.issubset(sections[sheet] for sheet in layouts)
    lines = []
    for sheet, layout in layouts.items():
        section = (len(layouts) > 1 and sections[sheet]) or "hard"
        extra = whole and not sections[sheet]
        with suppress(DuelError) if extra else nullcontext():
            found = (
                listed_lines(sheet.source, filled_rows(sheet, rules), section, rules)
                if layout.startswith("list")
                else list(grid_lines(sheet, section, rules))
            )
            if not extra or all(written.section == "surrender" for written in found):
                lines += found
    used = {written.source for written in lines}
    unused = [sheet.title for sheet in sheets if sheet.title and sheet.source not in used]
    return lines, _unused_note([f"sheet {quoted(title)}" for title in unused])


def _unused_note(names: list[str]) -> list[str]:
    listed = ", ".join(dict.fromkeys(names))
    return [f"Not read as part of the chart: {listed}."] * bool(listed)


def _layouts(
    sheets: list[Sheet], sections: dict[Sheet, str | None], rules: Rules
) -> dict[Sheet, str]:
    """Return the layout of each sheet that belongs to the chart."""
    layouts, faults = {}, []
    for sheet in sheets:
        try:
            layouts[sheet] = _layout(sheet, sections[sheet], rules)
        except DuelError as error:
            if sections[sheet]:
                raise
            faults.append(error)  # no matter, if the chart is on other sheets
    charts = {sheet: layout for sheet, layout in layouts.items() if layout in ("grid", "list")}
    if faults and not charts:
        raise faults[0]
    return charts or {sheet: layout for sheet, layout in layouts.items() if layout}


def _layout(sheet: Sheet, section: str | None, rules: Rules) -> str:
    """Return "grid" or "list"; without actions, "header" or "list header"; or else nothing."""
    found = ""
    for _, cells in islice(filled_rows(sheet, rules), HEADER_WITHIN):
        if header_columns(cells, rules, 2 if section == "surrender" else MANY):
            found = "header"
        elif is_list_header(cells):
            found = found or "list header"
        elif found and any(code_of(cell, rules) for cell in cells):
            return "grid" if found == "header" else "list"
    return "grid" if section and found == "header" else found


def _sample(rules: Rules, lines: list[str]) -> str:
    """Return the names of the columns as they stand in the first header among these lines."""
    for line in lines:
        cells = [tidy(cell) for cell in ANY_SEPARATOR.split(line.replace('"', ""))]
        if header_columns(cells, rules):
            return stretch(line, lambda cell: column_name(tidy(cell), rules))
        if is_list_header(cells):
            return stretch(line, role_of)
    # With the dealer's cards down the side, only the actions show the separator.
    actions = (stretch(line, lambda cell: code_of(tidy(cell), rules)) for line in lines)
    return next((each for each in actions if len(ANY_SEPARATOR.findall(each)) >= MANY), "")


def _check_order(source: str, lines: list[ChartLine], rules: Rules) -> None:
    """Refuse lists that seem to start at the ace: they hit 13 to 16 there, and stand next."""
    for written in lines:
        codes = [code_of(cell.text, rules) for cell in written.cells[:2]]
        stiff = written.section == "hard" and written.label.endswith(("13", "14", "15", "16"))
        if stiff and codes[0] in ("H", "R", "surrender") and codes[1:] == ["S"]:
            raise refusal(
                source,
                "its lists name no upcards, and seem to start at the ace rather than the 2. Name "
                'them in order, like "upcards": ["A", 2, 3, 4, 5, 6, 7, 8, 9, 10]',
            )
