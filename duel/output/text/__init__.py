"""Results on the terminal, as sentences and tables."""

from duel.output import view_for

VIEWS = {
    "Matrix": "matrix.show_matrix",
    "Matrix.match": "balance.show_match",
    "Equilibrium": "equilibrium.show_equilibrium",
    "TableEquilibrium": "equilibrium.show_own_table",
    "Tournament": "tournament.show_tournament",
    "Seats": "seats.show_seats",
    "Report": "tournament.show_report",
    "Advice": "replies.show_advice",
    "Response": "replies.show_response",
    "Equilibrium.gains": "many.show_equilibrium",
    "Response.strategy.tied": "many.show_response",
    "Equilibrium.bounds": "turns.show_solution",
    "Advice.stand_chance": "turns.show_advice",
    "Response.rule_edge": "turns.show_response",
    "Ranking": "replies.show_ranking",
    "Ranking.evolution": "balance.show_evolution",
    "Outcomes": "replies.show_outcomes",
    "Values": "replies.show_saved_values",
    "Comparison": "design.show_comparison",
    "Check": "check.show_check",
    "Fit": "fit.show_fit",
    "Bot": "bot.show_bot",
    "Review": "play.show_review",
    "Dealer": "casino_odds.show_dealer",
    "HandValues": "casino_hand.show_hand",
    "HouseEdge": "casino_odds.show_edge",
    "BasicStrategy": "casino_chart.show_chart",
    "ChartCheck": "casino_chart.show_check",
    "Count": "casino_counting.show_count",
    "Removal": "casino_counting.show_removal",
    "Indices": "casino_counting.show_indices",
    "Simulation": "casino_money.show_simulation",
    "BestRamp": "casino_ramp.show_ramp",
    "Money": "casino_money.show_money",
    "DrillReview": "casino_drill.show_review",
}


def show(result: object, *details: object) -> None:
    """Print a result. `details` are the further arguments of its view."""
    view_for(result, __name__, VIEWS)(result, *details)
