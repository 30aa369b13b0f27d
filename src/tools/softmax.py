"""Fits a linear ranker: a row's chance of being right is its share of e to the weighted sums."""
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MOST_ROUNDS = 50
SETTLED = 2e-3
LONGEST_STEP = 1.5

Vector = Sequence[float]
Numbers = NDArray[np.float64]


@dataclass
class Question:
    project: str
    rows: list[Vector]  # the features of each candidate
    right: list[int]  # which of the rows are answers; may be empty
    worth: float = 1.0


class Sheet:
    """The rows of all the questions that have an answer, in one matrix."""

    def __init__(self, questions: Sequence[Question]) -> None:
        answerable = [question for question in questions if question.right]
        sizes = [len(question.rows) for question in answerable]
        self.rows: Numbers = np.array([row for question in answerable for row in question.rows])
        self.starts = np.cumsum([0, *sizes[:-1]])
        self.owners = np.repeat(np.arange(len(sizes)), sizes)
        self.worth: Numbers = np.array([question.worth for question in answerable])[self.owners]
        self.is_right = np.zeros(len(self.rows), dtype=bool)
        for start, question in zip(self.starts, answerable):
            self.is_right[start + np.array(question.right)] = True

    def shares(self, sums: Numbers) -> Numbers:
        """Each row's part of its question's weight."""
        weights: Numbers = np.exp(sums - np.maximum.reduceat(sums, self.starts)[self.owners])
        totals: Numbers = np.add.reduceat(weights, self.starts)
        return weights / totals[self.owners]

    def slopes(self, sums: Numbers) -> Numbers:
        """How much the logarithm of the answers' shares gains with each row's sum."""
        of_answers = self.shares(np.where(self.is_right, sums, -np.inf))
        return self.worth * (of_answers - self.shares(sums))


def shares_of(sums: Vector) -> list[float]:
    weights = np.exp(np.array(sums) - max(sums))
    return [float(share) for share in weights / weights.sum()]


def sums_of(rows: Sequence[Vector], weights: Vector) -> list[float]:
    return [float(total) for total in np.reshape(rows, (-1, len(weights))) @ np.array(weights)]


def shares(rows: Sequence[Vector], weights: Vector) -> list[float]:
    """Each row's part of the whole weight."""
    return shares_of(sums_of(rows, weights))


def newton_step(sheet: Sheet, weights: Numbers, penalty: float, centre: Numbers) -> Numbers:
    sums = sheet.rows @ weights
    each = sheet.shares(sums)
    means = np.add.reduceat(sheet.rows * each[:, None], sheet.starts)
    spread = (sheet.rows - means[sheet.owners]) * np.sqrt(sheet.worth * each)[:, None]
    curves = spread.T @ spread + penalty * np.eye(len(weights))
    return np.linalg.solve(curves, sheet.slopes(sums) @ sheet.rows + penalty * (centre - weights))


def fit(
    questions: Sequence[Question], start: Vector, penalty: float, centre: Vector = ()
) -> Vector:
    """The penalty pulls each weight to the centre, or 0, so that a rare one cannot run away."""
    sheet, weights = Sheet(questions), np.array(start, dtype=float)
    for _ in range(MOST_ROUNDS if len(sheet.rows) else 0):
        step = newton_step(sheet, weights, penalty, np.array(centre or [0.0] * len(start)))
        longest = abs(step).max()
        weights += step / max(1, longest / LONGEST_STEP)
        if longest < SETTLED:
            break
    return [float(weight) for weight in weights]


def rank_by(sums: Vector, right: Sequence[int]) -> float:
    """That of the best answer, with ties averaged; infinite if no row is one."""
    if not right:
        return math.inf
    rounded = np.round(sums, 9)
    best = rounded[list(right)].max()
    return float((rounded > best).sum() + (rounded >= best).sum() + 1) / 2


def rank(question: Question, weights: Vector) -> float:
    return rank_by(sums_of(question.rows, weights), question.right)


def fit_without_each(
    questions: Sequence[Question], start: Vector, penalty: float, centre: Vector = ()
) -> dict[str, Vector]:
    """For each project, the weights that the other projects give."""
    projects = {question.project for question in questions}
    return {
        p: fit([q for q in questions if q.project != p], start, penalty, centre) for p in projects
    }
