"""Fits a linear ranker: a row's chance of being right is its share of e to the weighted sums."""
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass

MOST_ROUNDS = 50
SETTLED = 2e-3
LONGEST_STEP = 1.5

Vector = Sequence[float]


@dataclass
class Question:
    project: str
    rows: list[Vector]  # the features of each candidate
    right: list[int]  # which of the rows are answers; may be empty
    worth: float = 1.0


def dot(a: Vector, b: Vector) -> float:
    return float(sum(map(operator.mul, a, b)))


def shares(rows: Sequence[Vector], weights: Vector) -> list[float]:
    """Each row's part of the whole weight."""
    sums = [dot(row, weights) for row in rows]
    top = max(sums)
    scores = [math.exp(value - top) for value in sums]
    total = sum(scores)
    return [score / total for score in scores]


def solve(matrix: list[list[float]], wanted: Vector) -> list[float]:
    """Gauss and Jordan's elimination. The matrix is positive definite, so it needs no pivots."""
    rows = [[*row, value] for row, value in zip(matrix, wanted)]
    for i in range(len(rows)):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j, row in enumerate(rows):
            if j != i:
                rows[j] = [a - row[i] * b for a, b in zip(row, rows[i])]
    return [row[-1] for row in rows]


def newton_step(
    questions: Sequence[Question], weights: Vector, penalty: float, centre: Vector
) -> list[float]:
    slopes = [penalty * (middle - weight) for middle, weight in zip(centre, weights)]
    spread: list[Vector] = []
    for question in questions:
        answers = [question.rows[i] for i in question.right]
        of_all, of_answers = shares(question.rows, weights), shares(answers, weights)
        means = [dot(column, of_all) for column in zip(*question.rows)]
        for i, column in enumerate(zip(*answers)):
            slopes[i] += question.worth * (dot(column, of_answers) - means[i])

        # The curvature only steers, so the rows that have next to no share are left out of it.
        for row, share in zip(question.rows, of_all):
            if share > 0.05 / len(of_all):
                scale = math.sqrt(question.worth * share)
                spread.append([scale * (value - mean) for value, mean in zip(row, means)])

    columns = list(zip(*spread))
    curves = [[0.0] * len(weights) for _ in weights]
    for i, column in enumerate(columns):
        for j in range(i + 1):
            curves[i][j] = curves[j][i] = dot(column, columns[j]) + penalty * (i == j)
    return solve(curves, slopes)


def fit(
    questions: Sequence[Question], start: Vector, penalty: float, centre: Vector = ()
) -> Vector:
    """The penalty pulls each weight to the centre, or 0, so that a rare one cannot run away."""
    answerable = [question for question in questions if question.right]
    weights = start
    for _ in range(MOST_ROUNDS if answerable else 0):
        step = newton_step(answerable, weights, penalty, centre or [0.0] * len(weights))
        longest = max(abs(part) for part in step)
        weights = [w + s / max(1, longest / LONGEST_STEP) for w, s in zip(weights, step)]
        if longest < SETTLED:
            break
    return weights


def rank(question: Question, weights: Vector) -> float:
    """That of the best answer, with ties averaged; infinite if no row is one."""
    if not question.right:
        return math.inf
    sums = [round(dot(row, weights), 9) for row in question.rows]
    best = max(sums[i] for i in question.right)
    return (sum(value > best for value in sums) + sum(value >= best for value in sums) + 1) / 2


def fit_without_each(
    questions: Sequence[Question], start: Vector, penalty: float, centre: Vector = ()
) -> dict[str, Vector]:
    """For each project, the weights that the other projects give."""
    projects = {question.project for question in questions}
    return {
        p: fit([q for q in questions if q.project != p], start, penalty, centre) for p in projects
    }
