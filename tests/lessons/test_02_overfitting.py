"""What the lesson's text says that its figures show."""

import numpy as np
import pytest
from drawn import line, numbers

import lecturekit as lk
from lecturekit.figures import overfitting as figures


def test_errors_by_degree():
    live = figures.degrees()
    training, test = line(live, "training", 1)[1], line(live, "test", 1)[1]
    assert np.all(np.diff(training) <= 0) and training[9] < 1e-9
    assert test[:3].min() > 0.55 and test[9] > test[0]
    assert np.all((test[3:9] > 0.3) & (test[3:9] < 0.4))


def test_a_nudge_in_the_middle_moves_the_ends():
    live = figures.wobble()
    nudged = live.values["points"].copy()
    nudged[4, 1] += 0.1
    (x, wild), (_, calm) = (line(live, "fit", degree=d, points=nudged) for d in (9, 3))
    change = abs(wild - line(live, "fit", degree=9)[1])
    assert not 0.1 < x[change.argmax()] < 0.9 and change.max() > 0.4
    assert abs(calm - line(live, "fit", degree=3)[1]).max() < 0.03
    filled = np.vstack([live.values["points"], [[x, lk.data.sine(x)] for x in (0.04, 0.07, 0.93, 0.96)]])
    assert abs(line(live, "fit", points=filled)[1] - lk.data.sine(x)).max() < 0.7


@pytest.mark.parametrize("seed", range(3, 8))
def test_more_data_cures_degree_nine(seed):
    live = figures.more_data()
    few, many = (numbers(live, 1, n=n, seed=seed) for n in (15, 100))
    assert few[0] < many[0] == pytest.approx(0.3, abs=0.05) and many[1] < 0.35 and many[1] < few[1]
    assert numbers(live, 1, n=10, noise=0) == [0, 0]


def test_learning_curves_meet():
    live = figures.learning_curves()
    assert numbers(live, degree=9)[2:] == pytest.approx([0.3, 0.3], abs=0.015)
    assert numbers(live, degree=1)[2:] == pytest.approx([0.53, 0.53], abs=0.025)
    for degree in (1, 9):
        (sizes, training), (_, test) = (line(live, name, degree=degree) for name in ("training", "test"))
        assert np.all((training < test)[sizes <= 50])  # beyond that, degree 1's gap is within the luck of 40 sets


def test_folds_disagree_and_the_fifth_extrapolates():
    live = figures.folds()
    errors = line(live, "each fold", 1)[1]
    assert errors.max() > 10 * errors.min() and line(live, "each fold", 1, degree=9)[1].argmax() == 4
    assert errors[4] == pytest.approx(1.2, abs=0.05) and errors[4] > errors[:4].sum()
    assert line(live, "held out", fold=5)[0][:2] == pytest.approx([0, 1 / 19])


def test_cars():
    errors = line(figures.cars(), "leave-one-out", 1)[1]
    assert errors.argmin() + 1 == 7 and errors[1] - errors[6] == pytest.approx(0.4, abs=0.05)
    assert np.ptp(errors[1:13]) < 1 and errors[13] > 30
    assert lk.data.auto().horsepower.max() == 230
