"""What fixed strategies and best replies are worth, over a game or at one point of a hand."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from duel.core.arrays import Array, Floats
from duel.core.errors import DuelError
from duel.core.status import announced
from duel.engines.exact.game import Showdown
from duel.engines.exact.replies import ROUNDING
from duel.engines.turns.game import TurnGame, game_between, on_all_cores, turn_game
from duel.engines.turns.open_games import by_position
from duel.engines.turns.scripts import only_lines
from duel.engines.turns.tails import Lean
from duel.engines.turns.tree import LOST, SAFE, Record, hidden_parts
from duel.engines.turns.usual import usual_play
from duel.engines.turns.walk import TREMBLE, Walk
from duel.game.cards import Cards
from duel.game.charts import NONE, Opening, Script, move_number, opening_of
from duel.game.policy import Policy, Strategy
from duel.game.rules import FIRST, SEAT_NAMES, SEATS, Rules, Seat, by_seat, other_seat
from duel.game.scoring import ending_of
from duel.game.state import HIT, STAND, Observation
from duel.game.strategies import Limit

Result = TypeVar("Result")

# Budgets of work: for a figure that is shown, for a guess on the way to one, and for one position.
FULL_WORK, ROUGH_WORK, POSITION_WORK = 4 * 10**8, 3 * 10**7, 4 * 10**7
_TREES = 2  # the openings of one tree share nodes, so more trees would repeat more work
_SLOTS_AT_ONCE = 300_000


class Figure(NamedTuple):
    """A figure, and the most that the cut can have put it off by."""

    value: float
    doubt: float


def summed(figures: Sequence[Figure]) -> Figure:
    return Figure(*map(math.fsum, zip(*figures, strict=True)))


def over_openings(
    game: TurnGame,
    seat: Seat,
    opponent: Strategy,
    measure: Callable[[Walk, float], Result],
    player: Strategy | None = None,
    work: float = FULL_WORK,
    openings: Sequence[Opening] = (),
) -> list[Result]:
    """Measure walks that between them have each opening, given each one's share of the work.

    `player` must not be a mixture. With none, the seat starts from its usual play.
    """
    player = player or _usual(game.rules, seat)
    rival, mine, every = (
        game.entrant(opponent),
        game.entrant(player),
        (*(openings or game.openings),),
    )
    trees = 1 if game.unwatched else min(_TREES, len(every))  # there they share nearly all
    shares = [every[start::trees] for start in range(trees)]
    work /= 1.6 if game.unwatched else 1  # and far less is left in doubt for the same work

    def walked(share: tuple[Opening, ...]) -> Result:
        return measure(Walk.against(game, share, seat, rival, mine), work / len(shares))

    with announced(f"Following the moves against {opponent.name}"):
        return list(on_all_cores(walked, shares))


def _usual(rules: Rules, seat: Seat) -> Strategy:
    return Strategy.of("usual", usual_play(turn_game(rules), seat))


def own_edge(walk: Walk) -> Figure:
    """The edge of the play that is in a walk, which is left swept up for that."""
    ends = [walk.up(lean=lean) for lean in (Lean.LEAST, Lean.MOST) if walk.is_cut]
    edge = walk.up()
    return Figure(edge, max((abs(end - edge) for end in ends), default=0.0))


def best_reply(walk: Walk, work: float, goal: Array | None = None) -> float:
    """Put a best reply in a walk. Return the most that any reply could get beyond it."""
    walk.refine(work, TREMBLE)
    most = walk.up(goal, best=True, lean=Lean.MOST)
    return most - walk.up(goal, best=True) if walk.is_cut else 0.0


def best_edge(
    rules: Rules,
    seat: Seat,
    opponent: Strategy,
    work: float = FULL_WORK,
    openings: Sequence[Opening] = (),
) -> Figure:
    """The edge of a seat's best reply to an opponent: in all, or its share from some openings."""

    def measure(walk: Walk, work: float) -> Figure:
        above = best_reply(walk, work)
        edge = float(walk.by_opening().sum())
        return Figure(edge, max(above, edge - walk.up(lean=Lean.LEAST)) if walk.is_cut else 0.0)

    if not openings and (exact := _exact_edge(rules, seat, None, opponent)):
        return exact
    game = game_between(rules, {other_seat(seat): opponent})
    return summed(over_openings(game, seat, opponent, measure, None, work, openings))


def edge_against(
    rules: Rules, seat: Seat, player: Strategy, opponent: Strategy, work: float
) -> Figure:
    """The edge of a player, who is no mixture."""

    def measure(walk: Walk, work: float) -> Figure:
        return own_edge(walk.refine(work))

    game = game_between(rules, {seat: player, other_seat(seat): opponent})
    exact = _exact_edge(rules, seat, player.parts[0][1], opponent)
    return exact or summed(over_openings(game, seat, opponent, measure, player, work))


def _exact_edge(
    rules: Rules, seat: Seat, policy: Policy | None, opponent: Strategy
) -> Figure | None:
    if not (game := by_position(rules, opponent)):
        return None
    means = game.means(by_seat(seat, policy, opponent.parts[0][1]), [game.showdown.gain(FIRST)])
    return Figure(means[0] if seat == FIRST else 0 - means[0], 0.0) if means else None


def pairing(
    rules: Rules, first: Strategy, second: Strategy, work: float = FULL_WORK
) -> tuple[tuple[float, ...], float]:
    """The first player's edge, win, draw, loss and mean square gain; and the doubt in the edge."""

    def tables(showdown: Showdown) -> list[Array]:
        gain = showdown.gain(FIRST)
        return [*map(showdown.wins, SEATS), *[gain, gain**2] * bool(rules.natural)]

    def measure(walk: Walk, work: float) -> list[float]:
        return [own_edge(walk.refine(work)).doubt, *map(walk.up, tables(walk.game.showdown))]

    players, doubt = (first, second), 0.0
    table = by_position(rules, *players)
    means = table and table.means([each.parts[0][1] for each in players], tables(table.showdown))
    if not means:
        game = game_between(rules, dict(enumerate(players)))
        seat = min(SEATS, key=lambda seat: _is_narrow(players[seat]))
        doubt, *means = _means(game, seat, players[seat], players[other_seat(seat)], measure, work)
    win, loss, *with_naturals = means
    edge, mean_square = with_naturals or (win - loss, win + loss)
    return (edge, win, max(1 - win - loss, 0), loss, mean_square), doubt


def final_means(
    rules: Rules, seat: Seat, player: Strategy, opponent: Strategy, figures: Array
) -> Floats:
    """The mean of each figure, given as [figure, hand], over the hands that a seat ends on.

    The sweeps pay by a hand's outcome, so hands with the same figures are made one outcome.
    """
    paid, outcome = np.unique(figures, axis=1, return_inverse=True)
    game = game_between(rules, {seat: player, other_seat(seat): opponent}).paying(outcome.ravel())
    by_column = [np.tile(row, (len(row), 1)) for row in paid]
    tables = [table.T if seat == FIRST else table for table in by_column]

    def measure(walk: Walk, work: float) -> list[float]:
        return list(map(walk.refine(work).up, tables))

    return np.array(_means(game, seat, player, opponent, measure))


def _means(
    game: TurnGame,
    seat: Seat,
    player: Strategy,
    opponent: Strategy,
    measure: Callable[[Walk, float], list[float]],
    work: float = FULL_WORK,
) -> list[float]:
    """The mean of each figure measured, when a seat plays so, which may be a mixture."""
    means = sum(
        float(weight)
        * np.sum(
            over_openings(game, seat, opponent, measure, Strategy.of(player.name, policy), work), 0
        )
        for weight, policy in player.parts
    )
    return np.asarray(means).tolist()  # type: ignore[no-any-return]


def _is_narrow(strategy: Strategy) -> bool:
    """Whether it rules out most moves."""
    return all(isinstance(policy, Limit | Script) for _, policy in strategy.parts)


def script_of(walk: Walk, seat: Seat, stand: Floats, reach: Floats, usual: Policy) -> Script:
    """A seat's play in a tree, with only the lines that lead to a departure from the `usual`.

    `stand` and its own `reach` go by slot. It never ends a hand on a certain loss: a draw there is
    no worse, whatever the other player does.
    """
    game, nodes, table = walk.game, walk.nodes, walk.game.usual_chances(usual)
    is_lost, importance = walk.sure_losses(seat) == LOST, np.zeros(len(nodes))
    slot, chances = np.full(len(nodes), NONE, dtype=np.int32), [np.zeros(0)]
    moving = np.flatnonzero((nodes["mover"] == seat) & (nodes["slot"] > 0))
    for some in np.array_split(moving, len(stand) // _SLOTS_AT_ONCE + 1):
        slots, lengths = walk.slots_of(some, seat)
        choices, at = walk.choices(slots), np.arange(len(some)).repeat(lengths)
        real, plays = slots.searchsorted(choices.slot), np.ones(len(slots))
        usually = table[np.minimum(choices.sight, len(table) - 1), choices.hand]
        own = reach[choices.slot]
        plays[real] = np.where(own > 0, stand[choices.slot], usually) * ~is_lost[choices.slot]
        apart = np.abs(plays[real] - usually)
        departs, away, in_all = (
            np.bincount(at[real], each, len(some)) for each in (apart, apart * own, own)
        )
        speaks, share = departs > 0, away / np.maximum(in_all, np.finfo(float).tiny)
        importance[some] = speaks * (share * nodes["weight"][some] + 1e-30)
        slot[some[speaks]] = sum(map(len, chances)) + lengths[speaks].cumsum() - lengths[speaks]
        chances.append(plays[speaks[at]])
    whole = Script(
        openings=dict(zip(walk.openings, walk.visits["node"].tolist(), strict=False)),
        child=walk.tree.child[: len(nodes)],
        slot=slot,
        chances=np.concatenate(chances),
        place=game.place,
        usual=usual,
        importance=_with_later_lines(walk, importance * walk.deals.chance.sum()),
    )
    kept = np.flatnonzero(whole.importance)
    script = only_lines(whole, kept)
    if seat not in game.unwatched:
        return script
    # It has to play the real game, in which its cards do show.
    other, hidden_draw, moves = (
        other_seat(seat),
        walk.layout.hidden_draw,
        nodes["mover"][kept] == seat,
    )
    script.child[moves, :hidden_draw] = script.child[moves, hidden_draw, None]
    by_theirs = {opening[other]: line for opening, line in script.openings.items()}
    openings = {
        o: by_theirs[o[other]] for o in turn_game(game.rules).openings if o[other] in by_theirs
    }
    return replace(script, openings={**script.openings, **openings}, whole_hand=True)


def _with_later_lines(walk: Walk, importance: Floats) -> Array:
    """Each node's importance, or that of any node which it leads to if that is more."""
    most = np.append(importance, 0).astype(np.float32)  # the last entry is that of NONE
    depth = walk.nodes["depth"]
    by_depth = depth.argsort(kind="stable")
    for level in reversed(np.split(by_depth, np.bincount(depth).cumsum()[:-1])):
        most[level] = np.maximum(most[level], most[walk.tree.child[level]].max(axis=1))
    return most[:-1]


# What standing and hitting are worth at one point of a hand, and what the other player holds.


class Position(NamedTuple):
    """Edges are given all that the seat knows, with best play afterwards."""

    stand: float
    hit: float | None  # None where the rules allow no more cards
    bust: float | None  # the chance that the next card busts
    hidden: dict[Cards, float]  # the other player's hidden cards → their chance
    surprising: bool  # the opponent never plays so, and is taken to have slipped
    own_chance: float | None  # of standing, by the seat's own play; None if that never comes here
    lost: bool = False  # standing loses to all that this opponent may hold or do
    behind: bool = False  # it loses to all that anyone may hold who has moved so
    doubt: float = 0.0  # the most that the cut can have put either edge off by


def assess(
    rules: Rules,
    seat: Seat,
    observation: Observation,
    rival: Strategy,
    player: Strategy | None = None,
    work: float = POSITION_WORK,
) -> Position:
    """The position of a seat whose move it is, and whose own play is the `player`'s."""
    table = by_position(rules, rival)
    game = game_between(rules, {other_seat(seat): rival})
    opponent, mine = game.entrant(rival), game.entrant(player or _usual(rules, seat))
    moves, opening = observation.moves, list(opening_of(observation, game.rules))
    if seat in game.unwatched:
        moves = tuple(move._replace(card=None) if move.seat == seat else move for move in moves)
        opening[seat] = ()
    path, held = [move_number(move, game.rules) for move in moves], observation.cards
    part = game.place[tuple(sorted(held[: game.hidden_cards[seat]]))]
    for trembles_for in (0, len(path)):
        shaky = opponent._replace(player=opponent.player._replace(trembles_for=trembles_for))
        walk = Walk.against(game, (tuple(opening),), seat, shaky, mine, path, part)
        walk.down(seat, math.inf, TREMBLE)
        line = [0]
        for move in path:
            line.append(NONE if line[-1] == NONE else walk.tree.child[line[-1], move])
        if (number := line[-1]) != NONE and (hidden := _hidden_cards(walk, number, observation)):
            break
    else:
        raise DuelError("No hidden cards fit those moves: the other player could not have drawn.")
    slot, chooses = walk.nodes["slot"][number] + part, not ending_of(held, game.rules)
    own_chance = float(walk.stand[slot]) if _comes_by(walk, line, path, held) else None
    behind = chooses and walk.sure_losses(seat)[slot] != SAFE
    rival_line = int(walk.nodes[f"{SEAT_NAMES[other_seat(seat)]}_line"][number])
    exact = table and table.edges(seat, rival.parts[0][1], rival_line, observation)
    walk.refine(0 if exact else work, TREMBLE)

    def worth(table: Array | None, best: bool, lean: Lean = Lean.ROUGH) -> Floats:
        walk.up(table, best, lean)
        return _worth(walk, walk.nodes[number], part, chooses)

    chance = worth(np.ones_like(game.gains[seat]), False)[STAND]
    most = worth(None, True, Lean.MOST)
    edges = worth(None, True) if walk.is_cut else most
    least = worth(None, False, Lean.LEAST) if walk.is_cut else most
    doubt = float(np.maximum(most - edges, edges - least).max() / chance)
    (stand, hit), doubt = exact or (edges / chance).tolist(), 0.0 if exact else doubt
    found = Position(stand, None, None, hidden, trembles_for > 0, own_chance, doubt=doubt)
    if not chooses:
        return found
    theirs = observation.face_up[other_seat(seat)]
    bust = sum(p * _bust_chance(game, held, (*theirs, *cards)) for cards, p in hidden.items())
    lost = stand < ROUNDING - min(game.rules.natural or 1, 1) and (
        worth(1 - game.showdown.wins(other_seat(seat)), True, Lean.MOST)[STAND] <= 0
    )
    return found._replace(hit=hit, bust=bust, lost=bool(lost), behind=bool(behind))


def _comes_by(walk: Walk, line: Sequence[int], path: Sequence[int], held: Cards) -> bool:
    """Whether the seat's play in the tree may make its moves in the path, along these nodes."""
    seat = walk.sweep.seat
    for number, move in zip(line, path, strict=False):
        node = walk.nodes[number]
        if node["mover"] == seat:
            hidden = tuple(sorted(held[: node[f"{SEAT_NAMES[seat]}_hidden"]]))
            if walk.stand[node["slot"] + walk.game.place[hidden]] == (
                move != walk.layout.stand_move
            ):
                return False
    return True


def _worth(walk: Walk, node: Record, part: int, chooses: bool) -> Floats:
    """What standing and hitting are worth, by the last sweep up; with no choice, both standing."""
    if chooses:
        return walk.worth[node["slot"] + part, [STAND, HIT]]
    visit = walk.sweep.visit[node["visit"]]
    if visit["after_stand"] != NONE:
        visit = walk.sweep.visit[visit["after_stand"]]
    return np.full(2, walk.sweep.figures[visit["value"] + part])


def _hidden_cards(walk: Walk, number: int, observation: Observation) -> dict[Cards, float]:
    """The chance of each set of hidden cards, the likeliest first; empty if none fits the moves."""
    game, other, node = walk.game, other_seat(walk.sweep.seat), walk.nodes[number]
    rules, face_up = game.rules, observation.face_up[other]
    first, parts = hidden_parts(walk.layout, node, other)
    start = walk.sweep.visit[node["visit"]]["reach"]
    reach = walk.sweep.figures[start:][: walk.tree.kinds[other] * parts].reshape(-1, parts).sum(0)
    left = _left(game, face_up, observation.cards)
    weights = {}
    for part in np.flatnonzero(reach).tolist():
        cards = game.hands.cards_of(first + part)
        ways = math.prod(game.arrange(left[card], n) for card, n in Counter(cards).items())
        if ways and not (rules.bust_ends and sum(chain(cards, face_up)) > rules.highest):
            weights[cards] = float(reach[part]) * (ways / game.arrange(left.total(), len(cards)))
    total = sum(weights.values())
    return {cards: weights[cards] / total for cards in sorted(weights, key=lambda c: -weights[c])}


def _left(game: TurnGame, drawer: Cards, watcher: Cards) -> Counter[float]:
    """The deck that a player draws from, once these cards of theirs and the other's are out."""
    rules = game.rules
    gone = () if rules.infinite else (*drawer, *watcher) if rules.shared else drawer
    return Counter(rules.shoe) - Counter(gone)


def _bust_chance(game: TurnGame, mine: Cards, theirs: Cards) -> float:
    left, room = _left(game, mine, theirs), game.rules.highest - sum(mine)
    return sum(copies for card, copies in left.items() if card > room) / left.total()
