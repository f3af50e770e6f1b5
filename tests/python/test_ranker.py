"""LabelRanker, against the command line and inside scikit-learn."""

import pickle

import numpy
import pandas
import pytest
from scipy.stats import kendalltau
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import rbc
from common import run
from rbc import _options

LEARNERS = _options.table("rank")["learner"]["value"].split("|")


def examples(count, seed=1):
    """Four labels, each with a utility that is linear in two features."""
    features = numpy.random.default_rng(seed).normal(size=(count, 2))
    utilities = features @ [[1, -1, 0.3, -0.5], [0.2, 0.4, 1, -1]]
    return features, (-utilities).argsort().argsort() + 1


X, Y = examples(60)
QUERIES, TRUTH = examples(25, seed=2)


@pytest.mark.parametrize("learner", LEARNERS)
def test_predictions_are_the_commands_and_survive_a_pickle(learner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    headings = ["a", "b", "L1", "L2", "L3", "L4"]
    pandas.DataFrame(numpy.c_[X, Y], columns=headings).to_csv("train.csv", index=False)
    pandas.DataFrame(QUERIES, columns=headings[:2]).to_csv("new.csv", index=False)
    done = run("rank", "predict", "train.csv", "new.csv", "--learner", learner)
    printed = [[line.split(">").index(k) + 1 for k in headings[2:]] for line in done.stdout.split()]

    ranker = rbc.LabelRanker(learner=learner).fit(X, Y)
    assert ranker.predict(QUERIES).tolist() == printed
    assert pickle.loads(pickle.dumps(ranker)).predict(QUERIES).tolist() == printed
    fixed = rbc.LabelRanker(learner, **ranker.tuned_).fit(X.tolist(), Y.tolist())
    assert fixed.predict(QUERIES.tolist()).tolist() == printed


def test_the_score_is_kendalls_tau():
    ranker = rbc.LabelRanker(neighbours=9).fit(X, Y)
    taus = [kendalltau(*pair)[0] for pair in zip(ranker.predict(QUERIES), TRUTH)]
    assert ranker.score(QUERIES, TRUTH) == pytest.approx(numpy.mean(taus))
    assert 0.7 < numpy.mean(taus) < 1


def test_every_option_is_a_parameter():
    of_files = {"neutral", "nominal"}  # an array has no calibration label, and no text
    assert set(_options.table("rank")) - of_files <= set(rbc.LabelRanker().get_params())


def test_it_works_in_cross_val_score():
    scores = cross_val_score(rbc.LabelRanker(), X, Y, cv=3, error_score="raise")
    by_hand = [
        rbc.LabelRanker().fit(X[train], Y[train]).score(X[test], Y[test])
        for train, test in KFold(3).split(X)
    ]
    assert list(scores) == by_hand and min(scores) > 0.7
    assert cross_val_predict(rbc.LabelRanker(), X, Y, cv=3).shape == Y.shape


@pytest.mark.parametrize("jobs", [1, 2])
def test_it_works_in_a_grid_search_over_a_pipeline(jobs):
    pipeline = make_pipeline(StandardScaler(), rbc.LabelRanker(weights="equal", scale="none"))
    grid = {"labelranker__neighbours": numpy.array([40, 3])}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=jobs, error_score="raise")
    search.fit(X * [1, 1e6], Y)
    assert search.best_params_ == {"labelranker__neighbours": 3}
    assert search.score(QUERIES * [1, 1e6], TRUTH) > 0.7


def test_it_takes_frames_gaps_ties_and_sparse_features():
    days = pandas.DataFrame({"weather": ["dry", "rain"] * 6})
    positions = pandas.DataFrame([[1, 2, 2], [3, 2, 1]] * 5 + [[1, None, 2], [None, 2, 1]])
    pipeline = make_pipeline(OneHotEncoder(sparse_output=True), rbc.LabelRanker())
    assert pipeline.fit(days, positions).predict(days[:2]).tolist() == [[1, 2, 2], [3, 2, 1]]
    frame = pandas.DataFrame(X, columns=["a", "b"], dtype="Float64")
    frame.iloc[0, 0] = None
    ranker = rbc.LabelRanker().fit(frame, Y)
    assert ranker.score(frame, Y) > 0.7
    with pytest.raises(rbc.InputError, match="columns"):
        ranker.predict(frame[["b", "a"]])


def test_bad_use_is_refused():
    fitted = rbc.LabelRanker().fit(X, Y)
    with pytest.raises(NotFittedError):
        clone(fitted).predict(X)
    for call, message in [
        (lambda: fitted.predict(X[:, :1]), "features|columns"),
        (lambda: fitted.score(X, Y[:, :3]), "labels"),
        (lambda: rbc.LabelRanker().fit(X, Y[:5]), "60 rows, but y has 5"),
        (lambda: rbc.LabelRanker().fit(X, Y[:, 0]), "y must be a table"),
        (lambda: rbc.LabelRanker().fit([[1, 2], [1]], Y[:2]), "one length"),
        (lambda: rbc.LabelRanker().fit([["dry"]], Y[:1]), "'dry'"),
        (lambda: rbc.LabelRanker().fit(X[:0], Y[:0]), "nothing to learn"),
        (lambda: rbc.LabelRanker("forrest").fit(X, Y), "forest"),
    ]:
        with pytest.raises(rbc.InputError, match=message):
            call()


def test_the_columns_of_a_frame_are_the_feature_names():
    X, y = pandas.DataFrame({"a": [1, 2, 3], "b": [0, 1, 0]}), [[1, 2], [2, 1], [1, 2]]
    ranker = rbc.LabelRanker().fit(X, y)
    assert ranker.feature_names_in_.tolist() == ["a", "b"]
    assert not hasattr(ranker.fit(X.to_numpy(), y), "feature_names_in_")
