from .analyses.chart import (
    BasicStrategy as BasicStrategy,
    ChartCheck as ChartCheck,
    chart as chart,
    check_chart as check_chart,
)
from .analyses.count import Count as Count, count as count
from .analyses.dealer import Dealer as Dealer, dealer as dealer
from .analyses.edge import HouseEdge as HouseEdge, edge as edge
from .analyses.hand import HandValues as HandValues, hand as hand
from .analyses.indices import Indices as Indices, indices as indices
from .analyses.money import Money as Money, money as money
from .analyses.options import load_rules as load_rules
from .analyses.ramp import BestRamp as BestRamp, ramp as ramp
from .analyses.removal import Removal as Removal, removal as removal
from .analyses.simulate import Simulation as Simulation, simulate as simulate
from .rules import Rules as Rules
