"""Explore: what to do under any rules."""

from typing import Any

import duel
from duel.app.door import Asked
from duel.output.web import figures
from duel.output.words.answers import equilibrium_answer


def limits(asked: Asked) -> dict[str, Any]:
    rules = asked.rules()
    return {
        "answer": equilibrium_answer(duel.equilibrium(rules=rules)),
        "heatmap": figures.edge_map(duel.matrix(rules=rules)),
    }


ENDPOINTS = {"limits": limits}
