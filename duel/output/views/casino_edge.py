"""The house edge, and what each rule is worth."""

from duel.casino.analyses.edge import HouseEdge
from duel.output.blocks import CHANCE, EDGE, Blocks, Figures, Headline, Notes, Paragraph, Table
from duel.output.dispatch import describe, figures
from duel.output.words.casino import edge_words, table_rule_words, table_words

_WAYS = {
    "perfect": "With perfect play",
    "chart": "By the best chart",
    "dealer": "Mimicking the dealer",
}


@describe.register
def describe_edge(result: HouseEdge) -> Blocks:
    way = _WAYS.get(result.play, f"By the chart in {result.play}")
    yield Headline(f"{way}, {edge_words(result.house_edge)}.")
    yield Paragraph("That is for the first round after a shuffle, without insurance.")
    if result.effects:
        adapted = "play adapted to it" if result.play in _WAYS else "the same chart"
        yield Notes(f"One rule changed at a time, with {adapted}. Minus is good for you.")
        rows = [
            [table_rule_words(e.rule, e.value), f"{e.house_edge:.4%}", f"{e.change:+z.4%}"]
            for e in result.effects
        ]
        yield Table(["instead", "house edge", "change"], rows)
    yield Notes(*result.notes, table_words(result.rules))


@figures.register
def _figures(result: HouseEdge) -> Figures:
    rows: list[list[object]] = [["as given", result.house_edge, 0.0]]
    rows += [[table_rule_words(e.rule, e.value), e.house_edge, e.change] for e in result.effects]
    forms = {"house_edge": CHANCE, "change": EDGE}
    return Figures(["rules", "house_edge", "change"], rows, forms, table_words(result.rules))
