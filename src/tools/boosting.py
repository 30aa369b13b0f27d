"""Fits small trees that correct a linear ranker, each to what those before it left wrong.

A tree asks the same question at every node of a level, so it is a few questions and a table of
answers. That is short to store, and overfits less than a free tree.
"""
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

import softmax
from softmax import Numbers, Question, Sheet, Vector

MOST_TREES = 300
DEPTH = 4  # as TREE_DEPTH in src/szz/model.h
BINS = 16
STEP = 0.12
LEAF_PENALTY = 30.0
LEAST_GAIN = 0.05
FEATURE_SHARE = 0.4  # each tree may ask about this part of the features

LINEAR_PENALTY = 1.0
LINEAR_PART = 0.5  # of the linear fit; the trees get the rest to explain
LEAST_SHARE = 0.001  # a wrong row below this teaches nothing, and most are

Places = NDArray[np.intp]


@dataclass
class Tree:
    questions: list[tuple[int, float]]  # is this feature above this value?
    leaves: Numbers  # by the answers, read as a binary number


@dataclass
class Model:
    weights: Vector
    trees: list[Tree]

    def sums(self, rows: Numbers) -> Numbers:
        sums: Numbers = rows @ np.array(self.weights)
        for tree in self.trees:
            leaves = np.zeros(len(rows), dtype=np.intp)
            for feature, value in tree.questions:
                leaves = 2 * leaves + (rows[:, feature] > value)
            sums += tree.leaves[leaves]
        return sums


class Column:
    """A feature's values, sorted into bins. Most are 0, so those get a bin of their own."""

    def __init__(self, values: Numbers) -> None:
        others = values[values != 0]
        cuts = np.quantile(others, np.linspace(0, 1, BINS - 1)[1:-1]) if len(others) else []
        self.cuts: Numbers = np.unique(np.round([0, *cuts], 2))
        self.bins: Places = np.searchsorted(self.cuts, values)

    def gains(self, leaves: Places, slopes: Numbers, curves: Numbers) -> Numbers:
        """What each cut would earn, if it split every leaf."""
        cells = leaves * BINS + self.bins
        slope, curve = (
            np.bincount(cells, values, BINS << (DEPTH - 1)).reshape(-1, BINS).cumsum(axis=1)
            for values in (slopes, curves)
        )
        below = slope**2 / (curve + LEAF_PENALTY)
        above = (slope[:, -1:] - slope) ** 2 / (curve[:, -1:] - curve + LEAF_PENALTY)
        gains: Numbers = (below + above).sum(axis=0)
        return gains[: len(self.cuts)]


def grow(sheet: Sheet, columns: dict[int, Column], sums: Numbers) -> tuple[Tree, float]:
    """The next tree, and what it gains. Adds its answers to the sums."""
    slopes, each = sheet.slopes(sums), sheet.shares(sums)
    curves = sheet.worth * each * (1 - each)
    leaves = np.zeros(len(sums), dtype=np.intp)
    questions = []
    for _ in range(DEPTH):
        gains = {at: column.gains(leaves, slopes, curves) for at, column in columns.items()}
        feature = max(gains, key=lambda at: float(gains[at].max()))
        cut = gains[feature].argmax()
        questions.append((feature, float(columns[feature].cuts[cut])))
        leaves = 2 * leaves + (columns[feature].bins > cut)

    slope, curve = (np.bincount(leaves, values, 1 << DEPTH) for values in (slopes, curves))
    tree = Tree(questions, np.round(STEP * slope / (curve + LEAF_PENALTY), 3).astype(np.float64))
    sums += tree.leaves[leaves]
    return tree, float(gains[feature].max())


def without_hopeless_rows(question: Question, weights: Vector) -> Question:
    each = softmax.shares(question.rows, weights)
    kept = [i for i, share in enumerate(each) if share > LEAST_SHARE or i in question.right]
    right = [kept.index(i) for i in question.right]
    return replace(question, rows=[question.rows[i] for i in kept], right=right)


def fit(questions: Sequence[Question], start: Vector) -> Model:
    """The same questions always give the same model, rounded as it is stored."""
    linear = softmax.fit(questions, start, LINEAR_PENALTY)
    model = Model([round(LINEAR_PART * weight, 2) for weight in linear], [])
    sheet = Sheet([without_hopeless_rows(q, linear) for q in questions if q.right])
    if not len(sheet.rows):
        return model

    columns = [Column(values) for values in sheet.rows.T]
    sums, chance, gain = model.sums(sheet.rows), np.random.default_rng(0), LEAST_GAIN
    while len(model.trees) < MOST_TREES and gain >= LEAST_GAIN:
        asked = chance.choice(len(columns), int(FEATURE_SHARE * len(columns)), replace=False)
        tree, gain = grow(sheet, {at: columns[at] for at in asked}, sums)
        model.trees.append(tree)
    return model
