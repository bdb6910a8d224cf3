"""What the lesson's text says that its figures show."""

import numpy as np
import pytest
from drawn import line, numbers

import lecturekit as lk
from lecturekit.figures import gradient_descent as figures


def test_one_weight():
    live = figures.one_weight()
    assert line(live, "eight steps", step=0.25)[0][1] == 0
    assert abs(line(live, "eight steps", step=0.5)[0]) == pytest.approx(1.2)


def test_above_the_limit_even_a_near_start_moves_away():
    live, best = figures.steps(), lk.fit(*figures.line_data()).weights
    for step, grows in ((0.074, False), (0.076, True)):
        path = np.transpose(line(live, "path", step=step, t=40, start=best + 0.01))
        assert (np.linalg.norm(path[-1] - best) > np.linalg.norm(path[0] - best)) == grows


def test_the_race():
    live = figures.race()
    plain, heavy, conjugate = numbers(live, 1, momentum=0.6)[-3:]
    assert plain > 150 and heavy == 37 and conjugate == 2
    assert numbers(live, 1, momentum=0.8)[-2] > heavy
    assert numbers(live, 1, inputs="standardised")[-3:] == [1, 1, 1]


def test_three_endings():
    live = figures.basins()
    tall, low, lost = (numbers(live, 1, start=np.array([centre, -0.5]))[0] for centre in (3, 7, 10.8))
    assert tall < low < lost


def test_between_the_basins_the_bump_becomes_a_spike_and_is_flung():
    live = figures.basins()
    paths = [line(live, "path", start=np.array([centre, -0.8])) for centre in np.linspace(4.7, 5.3, 7)]
    assert all(widths.min() < -2 and abs(np.diff(centres)).max() > 0.3 for centres, widths in paths)
    assert np.ptp([centres[-1] for centres, _ in paths]) > 2
