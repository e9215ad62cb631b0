"""The casino's public functions and results: re-exports from higher layers."""

from duel.analyses.casino.chart import (
    BasicStrategy as BasicStrategy,
    ChartCheck as ChartCheck,
    chart as chart,
    check_chart as check_chart,
)
from duel.analyses.casino.count import Count as Count, count as count
from duel.analyses.casino.dealer import Dealer as Dealer, dealer as dealer
from duel.analyses.casino.edge import HouseEdge as HouseEdge, edge as edge
from duel.analyses.casino.hand import HandValues as HandValues, hand as hand
from duel.analyses.casino.indices import Indices as Indices, indices as indices
from duel.analyses.casino.money import Money as Money, money as money
from duel.analyses.casino.ramp import BestRamp as BestRamp, ramp as ramp
from duel.analyses.casino.removal import Removal as Removal, removal as removal
from duel.analyses.casino.simulate import Simulation as Simulation, simulate as simulate
from duel.reading.rules import load_casino_rules

load_rules = load_casino_rules
