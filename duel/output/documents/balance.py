"""The document of a match."""

from duel.analyses.matrix import Matrix
from duel.output.documents import Document
from duel.output.documents.two_player import matrix
from duel.output.words.common import ratio


def match(table: Matrix) -> Document:
    assert table.match
    found = matrix(table) | {"first_to": table.first_to, "match": table.match}
    if table.match.array.dtype == object:
        found["match_fractions"] = [list(map(ratio, row)) for row in table.match.array]
    return found
