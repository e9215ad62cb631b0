from . import casino as casino
from .agents.library import env as env, gym_env as gym_env
from .agents.scoring import AgentScore as AgentScore, score_agent as score_agent
from .analyses.advise import advise as advise
from .analyses.bot import Bot as Bot
from .analyses.check import Check as Check, check as check
from .analyses.compare import Comparison as Comparison, compare as compare
from .analyses.equilibrium import Equilibrium as Equilibrium, equilibrium as equilibrium
from .analyses.fit import Fit as Fit, fit as fit
from .analyses.matrix import Matrix as Matrix, matrix as matrix
from .analyses.outcomes import Outcomes as Outcomes, outcomes as outcomes
from .analyses.own_table import TableEquilibrium as TableEquilibrium
from .analyses.rank import Ranking as Ranking, exploitability as exploitability, rank as rank
from .analyses.respond import Response as Response, respond as respond
from .analyses.seats import Seats as Seats, seats as seats
from .analyses.tournament import Tournament as Tournament, tournament as tournament
from .analyses.values import Values as Values, values as values
from .core.errors import DuelError as DuelError, ProofError as ProofError
from .engines.advice import Advice as Advice
from .game.policy import Hand as Hand
from .game.rules import Rules as Rules
from .output.bots import export as export
from .output.web.page import report as report
from .reading.rules import load_rules as load_rules

__version__: str
