"""Fits points for traits, to rank rows that each have a few of them.

A row's chance of being picked is its share of e to its points, and the fit raises the logarithm of
the credit that a pick can expect. It climbs by AdaGrad with momentum, since softmax.py's Newton
steps cost too much for a hundred traits and many rows.
"""
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

STEPS, STRIDE, MOMENTUM = 40, 0.5, 0.8

# The penalty pulls a trait of known sign to this many points, and any other to none.
PENALTY, PRESUMED_POINTS = 1.0, 0.7

# Every row has this much credit, so that a choice whose label nothing explains pulls little.
LEAST_CREDIT = 0.003

NEGLIGIBLE_PULL = 1e-4

Points = Mapping[str, float]


@dataclass
class Choice:
    project: str
    rows: list[list[str]]
    credits: list[float]  # for picking each row, from 0 to 1
    worth: float


def score(rows: Sequence[Sequence[str]], points: Points) -> list[float]:
    points_of = points.__getitem__
    return [sum(map(points_of, row)) for row in rows]


def add_slopes(choice: Choice, points: Points, slopes: dict[str, float]) -> None:
    weights = list(map(math.exp, score(choice.rows, points)))
    earned = [weight * (credit + LEAST_CREDIT) for weight, credit in zip(weights, choice.credits)]
    per_weight, per_earned = choice.worth / sum(weights), choice.worth / sum(earned)
    for row, weight, credit in zip(choice.rows, weights, earned):
        pull = credit * per_earned - weight * per_weight
        if abs(pull) > NEGLIGIBLE_PULL:
            for trait in row:
                slopes[trait] += pull


def fit_points(choices: Sequence[Choice], signs: Mapping[str, int]) -> Points:
    """Each trait has a sign: 1 or -1 if its points may not have the other, and else 0."""
    answerable = [choice for choice in choices if any(choice.credits)]
    if not answerable:
        raise ValueError("no case to fit to has a labelled line among its candidates")

    points = {trait: PRESUMED_POINTS * sign for trait, sign in signs.items()}
    speeds, squares = dict.fromkeys(signs, 0.0), dict.fromkeys(signs, 1.0)
    for _ in range(STEPS):
        slopes = {t: PENALTY * (PRESUMED_POINTS * sign - points[t]) for t, sign in signs.items()}
        for choice in answerable:
            add_slopes(choice, points, slopes)
        for trait, slope in slopes.items():
            squares[trait] += slope**2
            speeds[trait] = MOMENTUM * speeds[trait] + STRIDE * slope / math.sqrt(squares[trait])
            moved = points[trait] + speeds[trait]
            points[trait] = moved if moved * signs[trait] >= 0 else 0
    return {trait: round(value, 2) for trait, value in points.items()}
