"""What a computed answer must pass before it is given."""

from duel.errors import ProofError

PROVED = 1e-9  # a figure that theory puts at 0 may be this far out, through rounding


def never_negative(name: str, figure: float) -> float:
    """A figure that theory puts at 0 or more, with any rounding below 0 taken off.

    Anything lower means that the computation is wrong, and raises `ProofError`.
    """
    if not figure > -PROVED:
        raise ProofError(
            f"The answer failed its check, so it is withheld: {name} came out as {figure:.3g}, "
            "and it can never be below 0."
        )
    return max(0.0, figure)
