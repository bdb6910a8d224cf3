"""What the lesson's text says that its figures show."""

import numpy as np
import pytest
from drawn import line, numbers

from lecturekit.figures import basis_functions as figures


def test_a_wider_sigmoid_is_gentler():
    live = figures.shapes()
    for width in (0.05, 0.2):
        x, y = line(live, "φ(x)", 1, width=width)
        assert np.gradient(y, x).max() == pytest.approx(1 / (4 * width), rel=0.01)


def test_the_pieces_add_up_and_wide_ones_cancel():
    live = figures.weighted_sum()
    pieces = line(live, "each wⱼφⱼ")[1].reshape(7, -1)[:, :-1]
    assert pieces.sum(axis=0) == pytest.approx(line(live, "their sum")[1])
    assert numbers(live, width=0.3)[0] > 5 * numbers(live)[0]
    assert numbers(live, 1, width=0.3)[-1] > 10 * numbers(live, 1)[-1]
    assert np.ptp(line(live, "their sum", width=0.01)[1][20::40]) < 1e-9


def test_the_polynomial_reaches_furthest():
    gaussian, sigmoid, polynomial = numbers(figures.reach(), 1)
    assert polynomial > 3 * max(gaussian, sigmoid)


def test_the_crash():
    live = figures.crash()
    gaussian, sigmoid, polynomial = (line(live, "leave-one-out", 1, family=name)[1] for name in figures.FAMILIES)
    assert [gaussian[10 - 2], sigmoid[8 - 2]] == pytest.approx([23, 23], abs=0.3)
    assert line(live, "leave-one-out", 1, family="hinge")[1][11 - 2] == pytest.approx(23, abs=0.5)
    assert line(live, "fit", count=10)[1][-1] < -80
    assert max(gaussian[8:14].max(), sigmoid[6:12].max()) < 24.5
    assert np.flatnonzero(polynomial < 26)[0] + 2 == 15 and polynomial[16 - 2] > 2 * polynomial[15 - 2]


def test_only_a_cross_term_can_twist():
    live = figures.surface()
    assert numbers(live) == [5, 0.43] and numbers(live, cross_terms=True) == [6, 0.11]
    assert numbers(live, degree=6)[1] > 0.4


def test_the_seasons():
    live = figures.seasons()
    assert numbers(live) == [2.0] and numbers(live, waves=2) == [0.43]
    past, future = np.transpose([[numbers(live, k, waves=2, degree=d)[0] for k in (0, 1)] for d in range(2, 9)])
    assert np.ptp(past) < 0.05 and 2.5 < future.min() < 3.5 and future.max() > 80
