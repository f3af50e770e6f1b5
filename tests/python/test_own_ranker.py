"""Rankers of one's own, and a library's cases as tables to learn from."""

import pytest

import rbc
from common import RACK_DEMANDS, rack_demands

DEMAND = {"cores": 200, "ram_gb": 900}


@pytest.mark.parametrize("method", ["guided", "cblr"])
def test_a_function_is_asked_and_cannot_make_an_answer_untrue(rack, method):
    seen = []

    def backwards(remaining):
        seen.append(remaining)
        return rack.components[::-1]

    result = rack.solve(DEMAND, method=method, steps=10**6, ranker=backwards)
    assert (result.status, result.cost) == ("optimal", rack.solve(DEMAND).cost)
    assert seen[0].keys() == set(rack.resources) and seen[0]["cores"] == 200


def test_the_published_search_buys_what_is_ranked_first():
    catalog = rbc.Catalog([{"name": "a", "price": 3, "x": 4}, {"name": "b", "price": 5, "x": 8}])
    for name, counts in ("a", {"a": 2}), ("b", {"b": 1}):
        options = {"method": "cblr", "order": "published", "ranker": lambda _, only=name: [only]}
        assert catalog.solve({"x": 8}, **options).counts == counts
        many = catalog.solve_many([{"x": 8}] * 5, threads=2, **options)
        assert [result.counts for result in many] == [counts] * 5


def test_a_ranker_that_fails_is_reported_and_is_gone_afterwards(rack):
    for ranker, error, message in [
        (lambda _: ["nothing"], rbc.InputError, "'nothing' is no component"),
        (lambda _: None, rbc.InputError, "expected a list"),
        (lambda _: 1 / 0, ZeroDivisionError, "division"),
        (7, rbc.InputError, "expected a function"),
    ]:
        with pytest.raises(error, match=message):
            rack.solve(DEMAND, method="cblr", ranker=ranker)
        assert rack.solve(DEMAND, method="cblr").cost
    with pytest.raises(rbc.InputError, match="a ranker needs --method"):
        rack.solve(DEMAND, method="deepening", ranker=lambda _: [])


def test_the_cases_as_x_and_y_are_those_of_the_frame(rack, library):
    frame = library.to_frame()
    cases = frame[frame.kind == "case"]
    x, y = library.to_xy(rack)
    assert len(x) == len(y) > 0 and list(x.columns) == list(rack.resources)
    cases = cases[cases.ranking.fillna("") != ""]
    assert list(x.cores) == list(cases.cores.fillna(0))
    for (_, positions), ranking in zip(y.iterrows(), cases.ranking):
        first = set(positions.index[positions == positions.min()])
        assert first == set(ranking.split(">")[0].split("~"))


def test_a_frame_imports_as_the_library_it_came_from(rack, library, tmp_path):
    copy = rbc.Library.build(rack, rack_demands(1), tmp_path / "copy.library", size=0)
    assert copy.import_(rack, library.to_frame())["skipped"] == 0
    assert copy.info()["cases"] == library.info()["cases"]


@pytest.mark.parametrize("learner", ["cblr", "vote", "cc", "pw", "ppw", "forest"])
def test_each_learner_can_lead_a_search_and_a_curve(rack, library, learner):
    ranker = rbc.LabelRanker(learner=learner).fit(*library.to_xy(rack))
    best = rack.solve(DEMAND).cost
    assert best <= rack.solve(DEMAND, method="cblr", ranker=ranker).cost <= 1.5 * float(best)
    curve = rbc.curve(rack, RACK_DEMANDS, ranker=ranker, method=["guided", "cblr"], steps=[10])
    assert [row["method"] for row in curve.rows].count("cblr") == 2
