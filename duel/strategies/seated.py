"""Play that depends on where one sits at a table of three or more, and on who leads there."""

from collections.abc import Callable
from dataclasses import dataclass

from duel.basics.arrays import Array
from duel.game.seats import Seat
from duel.game.seen import Seen
from duel.strategies.policy import Detail, Holdings, Policy, Strategy


@dataclass(frozen=True)
class BySeat(Strategy):
    """One name, such as `optimal`, that stands for other play in each seat."""

    seats: tuple[Strategy, ...]


def in_seat(strategy: Strategy, seat: Seat) -> Strategy:
    """Return what the strategy plays in this seat."""
    return strategy.seats[seat] if isinstance(strategy, BySeat) else strategy


def seat_by_seat(make: Callable[..., Strategy], *sources: Strategy) -> Strategy:
    """Return the strategy made from some others: anew for each seat, if they differ by seat."""
    made = make(*sources)
    count = max((len(s.seats) for s in sources if isinstance(s, BySeat)), default=0)
    seats = tuple(make(*(in_seat(s, seat) for s in sources)) for seat in range(count))
    return BySeat(made.name, made.parts, seats) if seats else made


@dataclass(unsafe_hash=True)  # not frozen, so that `optimal_for` can be set
class ByHolders(Policy):
    """Plays one policy if one earlier seat holds the best total, the next if two do, and so on."""

    policies: tuple[Policy, ...]

    @property
    def detail(self) -> Detail:
        return max(policy.detail for policy in self.policies)

    @property
    def uses_seen(self) -> bool:
        return True

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return self.policies[0].stand(hands, seen)


def facing(policy: Policy, holders: int) -> Policy:
    """Return the policy to ask when so many earlier seats hold the best total."""
    if not isinstance(policy, ByHolders):
        return policy
    return policy.policies[min(max(holders, 1), len(policy.policies)) - 1]
