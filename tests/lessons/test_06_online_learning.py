"""What the lesson's text says that its figures show."""

import numpy as np
import pytest
from drawn import line, numbers, title

import lecturekit as lk
from lecturekit.figures import online_learning as figures


@pytest.mark.parametrize("seed", range(3))
def test_online_leads_early_and_then_meets_its_floor(seed):
    live = figures.batches()
    online, batch = line(live, "this run", 1, seed=seed)[1], line(live, "batch, at its best step", 1)[1]
    assert online[100:200].max() < batch[0] / 5 and np.median(online[-200:]) > batch[-1]
    floor = numbers(live, 1, seed=seed)[0]
    assert numbers(live, 1, seed=seed, step=0.005)[0] < 0.7 * floor
    assert numbers(live, 1, seed=seed, batch=10)[0] == pytest.approx(floor, rel=0.5)
    assert title(live, 1, seed=seed, batch=50) == "diverged"


@pytest.mark.parametrize("seed", range(3))
def test_schedules(seed):
    live = figures.schedules()
    constant, decay, halving, hasty = (numbers(live, 1, name=name, seed=seed)[0] for name in figures.SCHEDULES)
    assert 2 * max(decay, halving) < constant < hasty / 2


@pytest.mark.parametrize("name", ["like 1/t", "halving"])
def test_four_times_the_examples_halve_the_distance(name):
    Phi, y = figures.line_data()
    options = {"start": [-1, -0.5], "batch": 1, "order": "random", "iterations": 1000, "tolerance": 0}
    paths = [lk.descend(Phi, y, figures.SCHEDULES[name], seed=seed, **options).path for seed in range(60)]
    squares = np.sum((np.array(paths) - np.linalg.lstsq(Phi, y)[0]) ** 2, axis=2).mean(axis=0)
    assert np.sqrt(squares[250] / squares[1000]) == pytest.approx(2, abs=0.4)


def test_the_expected_error_is_that_of_a_simulation():
    steps, rng, errors = lk.PowerDecay(0.5, 0.7)(figures.T), np.random.default_rng(0), np.full(20_000, 3.0)
    for step in steps[: figures.SHOWN[40]]:
        errors += step * (rng.standard_normal(len(errors)) - errors)
    assert figures.expected_error(steps)[40] == pytest.approx(np.mean(errors**2), rel=0.03)


def test_the_sums_and_the_outcome():
    live = figures.conditions()
    floor, creeping, good, stalled = (numbers(live, 2, power=p)[0] for p in (0, 0.3, 0.8, 2))
    assert floor == pytest.approx(0.5 / 1.5, abs=0.01) and good < 1e-4 < creeping < 0.01 and stalled > 1
    live = figures.halving()
    assert numbers(live, 2)[0] < 1e-4 and numbers(live, 2, blocks="T, 2T, 3T, …")[0] > 0.05
    assert live.figure(blocks="T, 2T, 3T, …").axes[0].lines[0].get_ydata()[-1] == pytest.approx(4 * 0.3 * 2)


@pytest.mark.parametrize("seed", range(3))
def test_drift(seed):
    live = figures.drift()
    (slow, _), (best, mean), (fast, _) = (numbers(live, step=step, seed=seed) for step in (0.03, 0.1, 0.5))
    assert best < min(slow, fast, mean / 4)
    constant, mean = numbers(live, step=0.1, size_of_drift=0, seed=seed)
    assert mean < 0.7 * constant
