"""What the lesson's text says that its figures show."""

import numpy as np
import pytest
from drawn import line, numbers

import lecturekit as lk
from lecturekit.figures import regularization as figures


def test_ridge_on_degree_nine():
    live = figures.ridge()
    logs, test = line(live, "test", 2)
    assert test[0] == pytest.approx(1.32, abs=0.005)
    assert test[(logs >= -22) & (logs <= -8)] == pytest.approx(0.36, abs=0.015)
    assert np.all(np.diff(line(live, "training", 2)[1]) > 0)
    assert line(live, "fit", log_lambda=6)[1] == pytest.approx(lk.data.bishop()[1].mean(), abs=0.02)


def test_degrees_of_freedom_fall_from_ten_to_one():
    live = figures.shrinkage()
    assert [sum(numbers(live, log_lambda=end)) for end in (-36, 6)] == pytest.approx([10, 1], abs=0.03)


def test_the_weakest_directions_are_wiggles_that_hide_from_the_data():
    x, shapes = (part.reshape(9, -1)[:, :-1] for part in line(figures.shrinkage(), "in full", 1))
    shapes -= np.arange(1, 10)[:, None]
    assert [np.count_nonzero(np.diff(np.sign(shape))) for shape in shapes] == list(range(1, 10))
    assert abs(np.interp(lk.data.bishop()[0], x[8], shapes[8])).max() < 0.2 * abs(shapes[8]).max()
    assert not 1 / 9 < x[8, abs(shapes[8]).argmax()] < 8 / 9


@pytest.mark.parametrize("z", [-2, 0.6, 1.8])
def test_thresholding_is_what_the_library_finds(z):
    fitted = [lk.fit([1], [z], intercept=False, **{kind: 1}).weights[0] for kind in ("ridge", "lasso")]
    assert numbers(figures.thresholding(), 1, z=z) == pytest.approx(fitted)


def test_only_the_diamond_gives_zeros_and_lambda_depends_on_the_data():
    live = figures.budget()
    assert numbers(live, 0)[0] > 0 and numbers(live, 1)[:2] == [0, 1]
    assert numbers(live, 1, free=np.array([0.7, 3]))[2] > numbers(live, 1)[2]
    assert numbers(live, 1, beta=3)[2] == 0


def test_diabetes():
    live, table = figures.paths(), lk.data.diabetes()
    X, y = table.drop(columns="progression"), table.progression
    path = lk.lasso_path(X, y, standardise=True)
    assert list(X.columns[path.weights[2, 1:] != 0]) == ["bmi", "s5"]
    assert X.columns[abs(path.weights[-1, 1:] * X.std()).argmax()] == "s1" and X.s1.corr(X.s2) > 0.85
    logs, errors = line(live, "lasso", 2)
    assert numbers(live, 1, log_lambda=8)[0] == 4 and errors[logs == 8] / errors[0] == pytest.approx(1.03, abs=0.005)
    assert errors.min() > 0.99 * errors[0] and numbers(live, 0, log_lambda=10)[0] == 10
