"""The examples of docs/use/python.md print what it says. test_dask.py runs those for Dask."""

import doctest

import matplotlib

from common import ROOT, manual


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    matplotlib.use("agg")
    names, runner = {}, doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for heading, language, code in manual():
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(code, names, heading, "python.md", 0)
            runner.run(test, clear_globs=False)
            names = test.globs
        elif "Dask" not in heading:
            exec(code, names)
    assert runner.failures == 0 and runner.tries > 20

    [line] = names["axes"].lines
    costs = list(line.get_ydata())
    assert costs == sorted(costs) and len(set(costs)) > 10
    assert (tmp_path / "sweep.svg").read_text().count("<path") > 10
