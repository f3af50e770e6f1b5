"""Libraries and curves, against the command line."""

import base64
import gc
import pickle
import re
from xml.etree import ElementTree

import pandas
import pytest

import rbc
from common import RACK, RACK_DEMANDS, command, rack_demands, run


def test_the_same_seed_builds_the_library_of_the_command(rack, tmp_path):
    demands = pandas.read_csv(RACK_DEMANDS)
    built = rbc.Library.build(rack, demands, tmp_path / "a.library", seed=3, size=40)
    theirs = tmp_path / "b.library"
    command("library", "build", RACK, RACK_DEMANDS, "--library", theirs, "--seed=3", "--size=40")
    assert built.export() == run("library", "export", theirs).stdout
    [printed] = command("library", "info", built.path, RACK)
    assert built.info(rack).items() >= printed.items() and printed["cases"] == 40


def test_a_library_can_draw_its_own_demands(rack):
    assert rbc.Library.build(rack, sample=3).info()["demands"] == 3
    with pytest.raises(rbc.InputError, match="demands"):
        rbc.Library.build(rack)


def test_a_query_has_the_neighbours_of_the_command(rack, library):
    answer = library.query(rack, {"cores": 100, "ram_gb": 900}, neighbours=3)
    needs = ["--need=cores=100", "--need=ram_gb=900", "--neighbours=3"]
    [printed] = command("library", "query", RACK, "--library", library.path, *needs)
    assert answer["ranking"] == printed["ranking"]
    assert [case["distance"] for case in answer["neighbours"]] == pytest.approx(
        [float(case["distance"]) for case in printed["neighbours"]], abs=1e-5
    )


def test_upkeep_follows_an_edited_catalogue(library, tmp_path):
    copy = library.save(tmp_path / "copy.library")
    frame = pandas.read_csv(RACK)
    edited = rbc.Catalog(frame.assign(price=frame.price + 100))
    with pytest.warns(rbc.Note, match="edit"):
        edited.solve({"cores": 48}, library=copy)
        assert copy.info(edited)["stale"] > 0
        copy.refresh(edited)
    assert copy.info(edited)["stale"] == 0
    copy.prune(edited, 10)
    assert copy.info()["cases"] == 10
    edited.solve({"cores": 48}, library=copy)  # which would warn again of the file as it was


def test_learning_is_saved_by_each_call(rack):
    library = rbc.Library()
    for count, demand in enumerate(rack_demands(3), 1):
        rack.solve(demand, library=library, learn=True)
        assert library.info()["demands"] == count
    rack.solve_many(rack_demands(4, seed=2), library=library, learn=True)
    rack.solve({"cores": 1}, library=library)
    assert library.info()["demands"] == 7


def test_merging_joins_the_demands(rack, library):
    parts = (rbc.Library.build(rack, rack_demands(2, seed)) for seed in (2, 3))
    assert rbc.Library.merge([library, rbc.Library.merge(parts)]).info()["demands"] == 12


def test_a_pickle_holds_the_contents_and_a_temporary_file_goes(library, tmp_path):
    original = library.save(tmp_path / "original.library")
    data = pickle.dumps(original)
    original.path.unlink()
    copy = pickle.loads(data)
    assert copy.export() == library.export() and copy.info() == library.info()
    folder = copy.path.parent
    del copy
    gc.collect()
    assert not folder.exists()


def test_a_file_that_is_no_library_is_refused_and_kept(rack, tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("notes")
    for call in (
        lambda: rbc.Library.build(rack, rack_demands(1), path),
        lambda: rbc.Library(path).info(),
        lambda: rack.solve({"cores": 1}, library=path, learn=True),
        lambda: rbc.curve(rack, RACK_DEMANDS, library=path),
    ):
        with pytest.raises(rbc.InputError, match="notes.txt"):
            call()
    assert path.read_text() == "notes"
    with pytest.raises(rbc.InputError, match="expected an rbc.Catalog"):
        rbc.Library.build(RACK, RACK_DEMANDS)


@pytest.mark.parametrize("per_demand", [False, True])
def test_a_curve_has_the_rows_of_the_command(rack, library, per_demand):
    options = {"method": "cblr", "sizes": [0, 30], "steps": range(10, 31, 20)}
    curve = rbc.curve(rack, pandas.read_csv(RACK_DEMANDS), library=library, **options)
    words = ["--method=cblr", "--sizes=0,30", "--steps=10,30"] + ["--per-demand"] * per_demand
    printed = command("curve", RACK, RACK_DEMANDS, "--library", library.path, *words)
    rows = curve.per_demand if per_demand else curve.rows
    assert len(rows) == len(printed) == len(curve.to_frame(per_demand))
    for row, line in zip(rows, printed):
        for key, value in line.items():
            if isinstance(row[key], float):
                assert "seconds" in key or row[key] == pytest.approx(float(value), abs=1e-4)
            else:
                assert row[key] == value


def test_a_curve_shows_its_plot_and_pickles(library, tmp_path):
    path = tmp_path / "<b>&.csv"
    path.write_bytes(RACK.read_bytes())
    curve = rbc.curve(rbc.Catalog.read(path), RACK_DEMANDS, library=library, steps=[5, 10])
    plot = ElementTree.fromstring(curve._repr_svg_())
    assert plot.tag.endswith("svg") and "<b>&" in "".join(plot.itertext())
    [image] = re.findall('base64,([^"]*)', curve._repr_html_())
    assert base64.b64decode(image).decode() == curve.svg
    assert curve._repr_html_().count("<tr>") == 1 + len(curve.rows)
    assert pickle.loads(pickle.dumps(curve)) == curve


def test_merging_into_an_input_adds_to_it_and_no_other_library_is_wiped(rack, library, tmp_path):
    every = rbc.Library.build(rack, rack_demands(2, seed=2), tmp_path / "all")
    with pytest.raises(rbc.InputError, match="is no input"):
        rbc.Library.merge([library], every)
    assert rbc.Library.merge([every, library], every).info()["demands"] == 10
