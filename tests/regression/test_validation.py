import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lecturekit as lk


def test_auto_leave_one_out_errors_are_the_published_ones():
    cars = lk.data.auto()
    scores = lk.cross_validate(cars.horsepower, cars.mpg, [lk.Polynomial(d) for d in range(1, 6)], folds="loo")
    assert_allclose(scores.error, [24.23151, 19.24821, 19.33498, 19.42443, 19.03321], atol=5e-6)
    assert scores.best_basis == lk.Polynomial(5)


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("folds", [7, "loo"])
def test_ridge_sweep_is_scikit_learns(folds, standardise):
    table, lambdas = lk.data.diabetes()[:50], [0.01, 3, 1000]
    X, y = table.drop(columns="progression"), table.progression
    split = PredefinedSplit(lk.assign_folds(50, folds))
    pipelines = [make_pipeline(StandardScaler(with_std=standardise), Ridge(penalty)) for penalty in lambdas]
    expected = [np.mean((cross_val_predict(pipeline, X, y, cv=split) - y) ** 2) for pipeline in pipelines]
    scores = lk.cross_validate(X, y, ridge=lambdas, folds=folds, standardise=standardise)
    assert_allclose(scores.error, expected)
    assert scores.best_penalty == lambdas[np.argmin(expected)]


@given(
    st.integers(0, 999),
    st.integers(3, 14),
    st.sampled_from([3, "loo"]),
    st.sampled_from([0, 0.01]),
    st.booleans(),
)
def test_shortcuts_agree_with_fitting_each_fold(seed, n, folds, ridge, intercept):
    """Including repeated x, and degrees that the rows cannot determine."""
    rng = np.random.default_rng(seed)
    x, y, labels = rng.integers(-6, 7, n) / 4, rng.normal(size=n), lk.assign_folds(n, folds)
    bases = [lk.Polynomial(d) for d in (3, 0, 6, 1)]
    options = {"ridge": ridge, "intercept": intercept}
    expected = [
        [
            lk.fit(x[labels != k], y[labels != k], b, **options).error(x[labels == k], y[labels == k])
            for k in set(labels)
        ]
        for b in bases
    ]
    assert_allclose(lk.cross_validate(x, y, bases, folds=folds, **options).fold_errors, expected, rtol=1e-6, atol=1e-12)


def test_results_are_shaped_like_the_candidates():
    x, y = lk.data.sample(n=30)
    bases, lambdas = [lk.Linear(), lk.Gaussian([0.2, 0.8], 0.2)], [0, 1, 2]
    both = lk.cross_validate(x, y, bases, ridge=lambdas).error
    assert both.shape == (2, 3)
    assert_allclose(lk.cross_validate(x, y, bases, ridge=2).error, both[:, 2])
    assert_allclose(lk.cross_validate(x, y, bases[1], ridge=lambdas).error, both[1])
    assert lk.cross_validate(x, y).error == pytest.approx(both[0, 0])


def test_learning_curves_follow_theory():
    x, y = lk.data.sample(lambda x: 2 * x, n=4000, noise=1, random_x=True)
    curve = lk.learning_curve(x, y, sizes=[2, 3200])
    assert curve.training[0] == pytest.approx(0, abs=1e-12)
    assert curve.validation[1] == pytest.approx(lk.cross_validate(x, y, folds=5).error)
    assert curve.training[1] == pytest.approx(np.mean((y - 2 * x) ** 2), rel=0.01)


def test_splits_and_folds_cover_every_row_once():
    train, test = lk.split(10, 0.3)
    assert len(test) == 3 and sorted([*train, *test]) == list(range(10))
    assert sorted(np.bincount(lk.assign_folds(10, 4))) == [2, 2, 3, 3]


@pytest.mark.parametrize("options", [{}, {"ridge": 2, "standardise": True}, {"lasso": 3}, {"intercept": False}])
@pytest.mark.parametrize("stray", [0.5, 30])
def test_merged_folds_agree_with_refitting_many_rows_even_with_a_stray_point(options, stray):
    x, y = lk.data.sample(n=12_000, random_x=True)
    x[0], labels, bases = stray, lk.assign_folds(len(x), 4), [lk.Polynomial(d) for d in (1, 5)]
    expected = [
        [lk.fit(x[labels != k], y[labels != k], b, **options).error(x[labels == k], y[labels == k]) for k in range(4)]
        for b in bases
    ]
    assert_allclose(lk.cross_validate(x, y, bases, folds=4, **options).fold_errors, expected, rtol=1e-7)
