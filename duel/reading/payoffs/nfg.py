"""Reads Gambit's .nfg, in its payoff form and its outcome form."""

import re
from fractions import Fraction
from itertools import product
from urllib.parse import unquote

import numpy as np

from duel.core.arrays import Array
from duel.core.errors import DuelError, quoted
from duel.core.numbers import exact_number
from duel.reading.payoffs.cells import (
    BothPayoffs,
    PayoffTable,
    check_size,
    constant_sum_notes,
    in_range,
    named_grid,
)
from duel.reading.tables.text import at_line

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*+"|[{}"]|[^\s,{}"]+', re.DOTALL)
_NAMES_IN_TITLE = re.compile(r"; rows: ([^ ]+(?: [^ ]+)*?); columns: (.+)")

_Cell = tuple[Fraction, Fraction, int]  # both players' payoffs, and their line


def is_nfg(text: str) -> bool:
    return bool(re.match(r"\s*[NE]FG\s+[0-9]", text))


class _Tokens:
    def __init__(self, text: str) -> None:
        self._text, self._found = text, _TOKEN.finditer(text)
        self._ahead, self._counted = next(self._found, None), 0
        self.line = 1  # of the last one taken

    def peek(self) -> str:
        return self._ahead[0] if self._ahead else ""

    def take(self, what: str, pattern: str = "") -> str:
        if self._ahead is None:
            raise DuelError(f"The file ends where {what} should be.")
        token, start = self._ahead[0], self._ahead.start()
        self.line += self._text.count("\n", self._counted, start)
        self._ahead, self._counted = next(self._found, None), start
        if pattern and not re.fullmatch(pattern, token, re.DOTALL):
            raise DuelError(f"There is {quoted(token)} where {what} should be.")
        return token

    def mark(self, mark: str) -> None:
        self.take(mark, re.escape(mark))

    def text(self) -> str:
        return re.sub(r'\\(["\\])', r"\1", self.take("a text in quotation marks", '".*"')[1:-1])

    def texts(self) -> list[str]:
        self.mark("{")
        found = []
        while self.peek() != "}":
            found.append(self.text())
        self.mark("}")
        return found

    def whole(self, what: str) -> int:
        return int(self.take(what, "[0-9]{1,18}"))

    def payoff(self) -> Fraction:
        number = exact_number(token := self.take("a payoff"))
        if number is None:
            raise DuelError(f"There is {quoted(token)} where a payoff should be.")
        return in_range(number)

    def cell(self) -> _Cell:
        return self.payoff(), self.payoff(), self.line


def read_nfg(source: str, text: str) -> PayoffTable:
    tokens = _Tokens(text)
    try:
        sides = _header(tokens)
        cells = _cells(tokens, len(sides[0]) * len(sides[1]))
        first: Array = np.array([cell[0] for cell in cells], dtype=object)
        grid = named_grid(first.reshape(len(sides[1]), -1).T, *sides)
    except DuelError as error:
        raise at_line(source, tokens.line, error) from None
    both = [
        BothPayoffs(line, row, column, mine, theirs)
        for (column, row), (mine, theirs, line) in zip(
            product(grid.columns, grid.rows), cells, strict=True
        )
    ]
    return PayoffTable(grid, constant_sum_notes(source, both))


def _header(tokens: _Tokens) -> list[list[str]]:
    """Each player's strategies."""
    if tokens.take("NFG") != "NFG":
        raise DuelError("This is a game tree (.efg). Export it from Gambit as .nfg.")
    tokens.take("the version, 1,", "1")
    tokens.take("R or D", "[RD]")
    title, players = tokens.text(), len(tokens.texts())
    if players != 2:
        raise DuelError(f"The game needs two players, and it has {players}.")
    tokens.mark("{")
    if tokens.peek() == "{":
        labels = [tokens.texts(), tokens.texts()]
        counts = list(map(len, labels))
    else:
        counts = [tokens.whole("a number of strategies") for _ in range(2)]
        named = _NAMES_IN_TITLE.search(title)
        labels = [list(map(unquote, s.split(" "))) for s in named.groups()] if named else [[], []]
    tokens.mark("}")
    check_size(*counts)
    if not all(counts):
        raise DuelError("Each player needs a strategy at least.")
    if tokens.peek().startswith('"'):
        tokens.text()  # a comment
    # The format allows labels that are blank or alike, which cannot serve as names.
    return [
        names
        if len(set(names) - {""}) == len(names) == count
        else [str(n + 1) for n in range(count)]
        for names, count in zip(labels, counts, strict=True)
    ]


def _cells(tokens: _Tokens, count: int) -> list[_Cell]:
    """With the row changing fastest."""
    if tokens.peek() == "{":
        outcomes = _outcomes(tokens)
        cells = []
        for _ in range(count):
            if (number := tokens.whole("an outcome's number")) > len(outcomes):
                raise DuelError(f"There is no outcome {number}; the file lists {len(outcomes)}.")
            cells.append(outcomes[number - 1] if number else (Fraction(), Fraction(), tokens.line))
    else:
        cells = [tokens.cell() for _ in range(count)]
    if tokens.peek():
        raise DuelError(f"There is {quoted(tokens.take(''))} after the last of {count} cells.")
    return cells


def _outcomes(tokens: _Tokens) -> list[_Cell]:
    tokens.mark("{")
    outcomes = []
    while tokens.peek() != "}":
        tokens.mark("{")
        tokens.text()
        outcomes.append(tokens.cell())
        tokens.mark("}")
    tokens.mark("}")
    return outcomes
