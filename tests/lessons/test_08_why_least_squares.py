"""What the lesson's text says that its figures show."""

import numpy as np
import pytest
from drawn import line, numbers

import lecturekit as lk
from lecturekit.figures import why_least_squares as figures


@pytest.mark.parametrize(("sigma", "height"), [(0.2, 2), (1.2, 1)])
def test_the_likeliest_slope_is_that_of_least_squares(sigma, height):
    slopes, scores = line(figures.likelihood(), "at this height and σ", 1, sigma=sigma, height=height)
    assert slopes[scores.argmax()] == pytest.approx(lk.fit(*figures.line_data()).weights[1], abs=0.03)


def test_the_predictive_band_tends_to_the_noise():
    assert numbers(figures.bands(), n=400)[-1] == pytest.approx(1.96 * 0.3, abs=0.015)


def test_absolute_error_ignores_a_wrong_target_but_not_a_wrong_input():
    live = figures.outlier()
    higher, aside = live.values["points"].copy(), live.values["points"].copy()
    higher[10, 1], aside[10] = 10, (4, -3)
    assert numbers(live, points=higher)[0] > numbers(live)[0]
    assert numbers(live, points=higher)[1] == numbers(live)[1]
    assert max(numbers(live, points=aside)) < 0


def test_a_distant_point_teaches_more():
    live = figures.belief()
    near, far = (numbers(live, 1, points=np.array([[0.7, 0.9], [x, 0.9]]))[-1] for x in (0.72, -0.7))
    assert far < 0.25 and near > 0.75 and numbers(live, 1, points=np.zeros((0, 2))) == [0, 1, 0, 1]


@pytest.mark.parametrize("seed", range(3))
def test_the_bands(seed):
    _, of_curve, of_new = numbers(figures.bands(), n=400, seed=seed)
    assert of_curve < 0.1 and of_new == pytest.approx(0.6, abs=0.02)


def test_the_rings_hold_39_and_86_per_cent():
    radii = np.linalg.norm(
        lk.posterior(np.zeros((0, 2)), [], noise=1, prior=1, intercept=False).sample(100_000), axis=1
    )
    assert [np.mean(radii < 1), np.mean(radii < 2)] == pytest.approx([0.39, 0.86], abs=0.01)
