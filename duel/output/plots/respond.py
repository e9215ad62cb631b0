"""A best reply, as a hit/stand chart."""

from matplotlib.figure import Figure

from duel.analyses.respond import Response
from duel.output.dispatch import figure
from duel.output.plots.playbook import plot_playbooks
from duel.output.words.answers import TIES_LEFT_OUT, reply_headline, when_tied
from duel.output.words.common import percent


@figure.register
def plot_response(result: Response) -> Figure:
    title, lead = reply_headline(result), ""
    if result.strategy.guide:
        lead = (
            f"Its edge is {percent(result.edge, True)}, and that of the rule of thumb is "
            f"{percent(result.rule_edge, True)}."
        )
    elif result.rule_edge is not None:
        title = f"The simple rule against {result.opponent}, in the {result.seat} seat"
        lead = (
            f"The simple rule's edge is {percent(result.rule_edge, True)} a hand, where the reply "
            f"that goes by each card and move has {percent(result.edge, True)}."
        )
    ties = [f"The chart {TIES_LEFT_OUT}"] * bool(when_tied(result.strategy))
    return plot_playbooks([result.strategy], result.rules, title, lead, [*ties, *result.notes])
