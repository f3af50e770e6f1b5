"""Python's numbers and tables mean what their users expect."""

import collections
import gzip
import io
import itertools
import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import numpy
import pandas
import pytest

import rbc
from common import OFFICE, RACK, RACK_DEMANDS, command, run

TENTHS = [{"name": "tenth", "price": 1, "x": Decimal("0.1")}]


def three_ways(catalog, demand):
    """Solve alone and again, in a list and in a frame, which take different paths."""
    frame = pandas.DataFrame({key: pandas.Series([value]) for key, value in demand.items()})
    costs = {
        catalog.solve(demand).cost,
        catalog.solve(demand).cost,
        catalog.solve(frame.iloc[0]).cost,
        catalog.solve_many([demand])[0].cost,
        catalog.solve_many(frame).cost[0],
    }
    assert len(costs) == 1
    return costs.pop()


@pytest.mark.filterwarnings("ignore::rbc.Note")
@pytest.mark.parametrize(
    "amount, units",
    [
        (0.3, 3),
        (0.1 + 0.2, 3),
        (100 * 1.1, 1100),
        (1e-7, 1),
        (1e16, 10**17),
        (3, 30),
        (True, 10),
        ("0.3", 3),
        ("1/3", 4),
        (Decimal("0.30000000000000001"), 4),
        (Decimal("3E+2"), 3000),
        (Fraction(3, 10), 3),
        (Fraction(1, 3), 4),
        (numpy.float64(0.3), 3),
        (numpy.float32(0.3), 3),
        (numpy.float16(0.3), 3),
        (numpy.int8(3), 30),
        (numpy.uint64(2**55 + 1), 10 * (2**55 + 1)),
        (numpy.bool_(True), 10),
    ],
    ids=repr,
)
def test_a_number_is_read_as_in_a_file(amount, units):
    assert three_ways(rbc.Catalog(TENTHS), {"x": amount}) == units


@pytest.mark.parametrize(
    "nothing", [None, math.nan, numpy.float32("nan"), Decimal("NaN"), pandas.NA, ""], ids=repr
)
def test_a_missing_value_is_an_empty_cell(nothing):
    catalog = rbc.Catalog([{"name": "a", "price": 1, "x": 1, "y": nothing, "max": nothing}])
    for key in "y", "x<=":
        demand = {"x": 5, key: nothing}
        assert catalog.solve_many([demand])[0].cost == 5
        assert catalog.solve(pandas.Series(demand, dtype=object)).cost == 5
        if nothing is None or isinstance(nothing, str):
            assert catalog.solve(demand).cost == 5
        else:
            with pytest.raises(rbc.InputError, match="is no amount"):
                catalog.solve(demand)


def test_random_floats_are_the_decimals_that_python_prints():
    catalog = rbc.Catalog([{"name": "a", "price": 1, "x": 1}, {"name": "b", "price": 1, "y": -1}])
    draw = random.Random(1)
    for _ in range(3000):
        x = round(draw.random() * 10 ** draw.randint(-3, 11), draw.randint(0, 12))
        x = draw.choice([float(f"{x:.12g}"), int(x)]) or 1
        balances = catalog.solve({"x<=": 2**70, "x": x, "y": -x}).balances
        assert balances["x"].needed == Decimal(repr(x))
        assert balances["y"].needed == Decimal(repr(-x))


def test_a_catalogue_keeps_its_numbers_exact():
    def units(amount):
        return rbc.Catalog([{"name": "a", "price": 1, "x": amount}]).solve({"x": 1}).cost

    with pytest.warns(rbc.Note, match="is read as 1/3"):
        assert units(1 / 3) == 3
    assert (units(Decimal(repr(1 / 3))), units(Fraction(1, 3))) == (4, 3)
    catalog = rbc.Catalog([{"name": "a", "price": Fraction(1, 8), "x": 1, "max": math.inf}])
    assert catalog.solve({"x": 3, "x<=": math.inf}).cost == Decimal("0.375")
    prices = pandas.DataFrame({"name": ["a"], "price": [0.1], "x": [1]})
    for kind in "float32", "Float32", "Float64", "object":
        assert rbc.Catalog(prices.astype({"price": kind})).solve({"x": 3}).cost == Decimal("0.3")


def test_text_cannot_change_what_a_float_means():
    rows = [{"name": "a", "price": 1.234, "x": "2,5"}]
    assert rbc.Catalog(rows, decimal="comma").solve({"x": 5}).cost == Decimal("2.468")
    with pytest.warns(rbc.Note, match="'2,5' is not a number"):
        rbc.Catalog(rows)


@pytest.mark.parametrize("seed", range(20))
def test_costs_are_those_of_enumeration(seed):
    draw = random.Random(seed).randint
    rows = [
        {"name": f"c{k}", "price": draw(1, 99) / 10, "max": 4, "x": draw(-9, 30) / 10,
         "y": Fraction(draw(1, 9), 3)}
        for k in range(4)
    ]
    x, y, most = draw(1, 60) / 10, draw(1, 9), draw(10, 20)

    def total(key, counts):
        return sum(Fraction(str(row[key])) * count for row, count in zip(rows, counts))

    costs = [
        total("price", counts)
        for counts in itertools.product(range(5), repeat=4)
        if total("x", counts) >= Fraction(str(x)) and y <= total("y", counts) <= most
    ]
    assert three_ways(rbc.Catalog(rows), {"x": x, "y": y, "y<=": most}) == min(costs, default=None)


@pytest.mark.parametrize(
    "table",
    [
        lambda frame: frame,
        lambda frame: frame.set_index("name"),
        lambda frame: frame.set_index("name").rename_axis("model"),
        lambda frame: frame.set_index("name").rename_axis(None),
        lambda frame: frame.iloc[::-1],
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.astype({"name": "category"}),
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_dict("list"),
        lambda frame: frame.rename(columns={"price@10": "x"}).drop(columns="x").itertuples(),
        lambda frame: rbc.Catalog(frame).to_frame(),
        lambda frame: io.StringIO(frame.to_csv(index=False)),
        lambda frame: io.BytesIO(gzip.compress(OFFICE.read_bytes())),
    ],
)
def test_a_table_in_memory_is_like_its_file(table):
    [printed] = command("solve", OFFICE, "--need", "desks=1", "--need", "screens=3")
    result = rbc.Catalog(table(pandas.read_csv(OFFICE))).solve({"desks": 1, "screens": 3})
    assert (result.cost, result.counts) == (printed["cost"], printed["counts"])


def test_rules_survive_a_frame_and_a_file(tmp_path):
    office = rbc.Catalog.read(OFFICE)
    demands = [{"desks": n, "screens": n} for n in range(1, 60, 7)]
    costs = [result.cost for result in office.solve_many(demands)]
    assert [result.cost for result in rbc.Catalog(office.to_frame()).solve_many(demands)] == costs
    office.write(tmp_path / "office.json", demands)
    assert [line["cost"] for line in command("solve", tmp_path / "office.json")] == costs
    assert [r.cost for r in rbc.Catalog.read(tmp_path / "office.json").solve_many()] == costs


def test_columns_and_the_index_can_be_given_roles():
    frame = pandas.DataFrame(
        {"maker": ["m", "m"], "model": ["a", "b"], "usd": [3, 2], "x": [1, 1], "new": [True, False]}
    ).set_index(["maker", "model"])
    assert rbc.Catalog(frame, column={"price": "usd"}).components == ("m/a", "m/b")
    roles = {"name": ["model", "maker"], "price": "usd"}
    assert rbc.Catalog(frame, column=roles, where={"new": True}).components == ("a/m",)


def test_names_stay_as_they_are():
    names = ['say "hi"', "a,b", "a;b", "two\nlines", "# hash", "=1+1", "日本", "007", "1,5", "NA"]
    catalog = rbc.Catalog([{"max": 1, "name": name, "price": 1, "x;y": 1} for name in names])
    assert list(catalog.solve({"x;y": len(names)}).counts) == names


def test_a_frame_of_results_has_the_index_of_its_demands(rack):
    demands = pandas.read_csv(RACK_DEMANDS)
    costs = [line["cost"] for line in command("solve", RACK, RACK_DEMANDS)]
    nameless = demands.drop(columns="name")
    for frame in (
        demands,
        demands.set_index("name"),
        demands.set_index(["name", demands.index]),
        demands.set_index("cores"),
        nameless.set_index("ram_gb").rename_axis("RAM GB"),
        nameless.set_index(["cores", "ram_gb"]),
        nameless.set_axis([7, 7, 3, 2, 1]),
        nameless.set_axis(pandas.date_range("2030", periods=5)),
    ):
        table = rack.solve_many(frame, threads=2)
        assert table.index.equals(frame.index) and list(table.cost) == costs
    empty = rack.solve_many(demands[:0])
    assert empty.empty and list(empty) == list(table)
    assert rack.solve_many([]) == []


@pytest.mark.parametrize("names", [{}, {"name": ["a", None, " "]}, {"name": ["a", "-", "name"]}])
def test_an_empty_row_keeps_its_place(rack, names):
    with pytest.warns(rbc.Note):
        table = rack.solve_many(pandas.DataFrame({**names, "cores": [48, None, 48]}))
    assert list(table.cost) == [7270, 0, 7270]


def test_a_demand_may_be_any_kind_of_row(rack):
    frame = pandas.read_csv(RACK_DEMANDS)
    rows = [
        frame.iloc[0],
        frame[:1],
        next(frame.itertuples()),
        frame.iloc[0].dropna().to_dict(),
        collections.Counter(cores=48, ram_gb=160),
        {"Cores": 48, "RAM GB": 160},
    ]
    assert {rack.solve(row).cost for row in rows} == {7540}
    assert rack.solve(frame.iloc[0]).name == "web-shop"
    assert rack.solve({}).cost == 0


def test_limits_at_the_foot_of_a_catalogue_hold_for_every_demand():
    text = "name,price,x,salt\ncheap,1,1,5\nmild,3,1,1\nmaximum,,,6\n"
    with pytest.warns(rbc.Note):
        catalog = rbc.Catalog.read(io.StringIO(text))
    assert three_ways(catalog, {"x": 2}) == 4


def test_a_model_is_solved_in_its_own_terms():
    text = "Maximize\n 3 x + 2 y\nSubject To\n x + 3 y <= 7\nBounds\n x <= 4\nGeneral\n x y\nEnd\n"
    model = rbc.Catalog.read(io.StringIO(text))
    assert (model.solve().cost, model.solve().counts) == (14, {"x": 4, "y": 1})
    with pytest.raises(rbc.InputError, match="takes no other demands"):
        model.solve({model.resources[0]: 1})


def test_a_bad_file_gets_the_message_of_the_command(tmp_path):
    (tmp_path / "bad.csv").write_text("name,price,x\na,-1,2\n")
    for path in tmp_path / "bad.csv", tmp_path / "missing.csv":
        with pytest.raises(rbc.InputError) as caught:
            rbc.Catalog.read(path)
        assert run("solve", path).stderr == f"rbc: {caught.value}\n"
    assert isinstance(caught.value, OSError) and isinstance(caught.value, ValueError)


@pytest.mark.parametrize(
    "demand, message",
    [
        ({"corse": 1}, "did you mean 'cores'"),
        ({"corse": "many"}, "did you mean 'cores'"),
        ({"cores": "many"}, "'many' is not a number"),
        ({"cores": math.inf}, "'inf'"),
        ({"cores": 10**40}, "too large"),
        ({"cores": [1, 2]}, "not a number"),
        ({"cores": {"at least": 1}}, "expected a number"),
        ({"cores": "4\0"}, "NUL"),
        ([48], "expected a dict"),
        (None, "no demands"),
        (RACK_DEMANDS, "there are more"),
    ],
)
def test_a_bad_demand_is_refused(rack, demand, message):
    with pytest.raises(rbc.InputError, match=message):
        rack.solve(demand)


@pytest.mark.parametrize(
    "table, message",
    [
        ([{"name": "a", "price": 1}, {"name": "b", "price": None, "x": 1}], "<catalog>:3: .*price"),
        ([{"name": "a", "price": 1}] * 2, "<catalog>:3: .*'a'"),
        ([{"name": "a", "price": Fraction(1, 3)}], "a price must be a decimal"),
        ([], "<catalog>"),
        ({"a": {"price": 1}}, "lists of one length"),
        (5, "not int"),
        (None, "not None"),
        ("nul\0.csv", "NUL"),
    ],
)
def test_a_bad_catalogue_is_refused(table, message):
    with pytest.raises(rbc.InputError, match=message):
        rbc.Catalog(table)


def test_a_note_is_a_warning_from_the_line_that_called(rack):
    with pytest.warns(rbc.Note, match="'colour'") as notes:
        rbc.Catalog([{"name": "a", "price": 1, "x": 1, "colour": "red"}])
    assert [note.filename for note in notes] == [__file__]
    with pytest.warns(rbc.Note) as notes:
        rack.solve({"cores": -4})
    assert run("solve", RACK, "--need", "cores=-4").stderr == f"rbc: --need: {notes[0].message}\n"


@pytest.mark.parametrize(
    "dtype",
    ["float32", "Float32", "Float64", "Sparse[float32]", "Sparse[float64]", "category", "object"],
)
def test_every_column_of_floats_holds_the_decimals_that_it_prints(dtype):
    column = pandas.Series([0.1, math.nan, 0.3]).astype(dtype)
    catalog = rbc.Catalog(pandas.DataFrame({"name": ["a", "b", "c"], "price": 1, "x": column}))
    assert catalog.to_frame().x.dropna().tolist() == [Decimal("0.1"), Decimal("0.3")]


@pytest.mark.filterwarnings("ignore::rbc.Note")
@pytest.mark.parametrize(
    "catalog, demands",
    [
        (",price,x,\na,2,1,\n", ",x,\nsite,3,\n"),
        (",name,price,x\n7,a,2,1\n", ",name,x\n7,site,3\n"),
    ],
)
def test_a_heading_that_pandas_made_up_is_no_resource(catalog, demands):
    read = rbc.Catalog(pandas.read_csv(io.StringIO(catalog)))
    assert (read.components, read.resources) == (("a",), ("x",))
    assert read.solve_many(pandas.read_csv(io.StringIO(demands))).cost.tolist() == [6]


def test_a_table_in_memory_leaves_a_file_its_own_decimal_mark(tmp_path):
    catalog = rbc.Catalog([{"name": "a", "price": 1, "x": 0.001, "y": 0.001}])
    file, limits = tmp_path / "table.csv", [{"resource": "y", "min": 1.125}]
    file.write_text("resource;min\nx;0,5\n")
    assert catalog.solve({"y": 1.125}, limits=file).cost == 1125
    file.write_text("name;x\nsite;2,5\n")
    assert catalog.solve(file, limits=limits).cost == 2500

    file.write_text("resource;min\nx;1,500\n")
    with pytest.raises(rbc.InputError, match="'1,500' may hold a decimal mark"):
        catalog.solve({"y": 1.125}, limits=file)
    assert catalog.solve({"y": 1.125}, limits=file, decimal="comma").cost == 1500
    file.write_text("name;x\nsite;1,500\n")
    with pytest.raises(rbc.InputError, match="'1,500' may hold a decimal mark"):
        catalog.solve(file, limits=limits)

    file.write_text("resource,min\nx,1\n")
    with pytest.raises(rbc.InputError, match="1,5|1.125"):
        catalog.solve({"x": "1,5", "y": 1.125}, limits=file)


def test_bad_limits_in_memory_are_named_as_such(rack):
    with pytest.raises(rbc.InputError, match="^<limits>:2: column 'min': 'many' is not a number"):
        rack.solve(limits=[{"resource": "cores", "min": "many"}])


def test_the_frame_of_a_catalogue_leaves_its_items_out():
    items = [{"name": "bolt", "x": 0.05}]
    frame = rbc.Catalog(TENTHS, items=items).to_frame()
    assert list(frame.columns) == ["name", "price", "x"]
    assert rbc.Catalog(frame, items=items).solve({"bolt": 5}).cost == 3


def test_a_level_of_the_index_that_is_given_no_role_is_no_resource():
    rows = {"year": [2024], "maker": ["acme"], "part": ["a"], "price": [2], "x": [1]}
    parts = pandas.DataFrame(rows).set_index(["year", "maker", "part"])
    catalog = rbc.Catalog(parts, column={"name": ["Maker", "part"]})
    assert (catalog.components, catalog.resources) == (("acme/a",), ("x",))
    sites = pandas.DataFrame({"year": [2024], "site": ["s"], "x": [3]}).set_index(["year", "site"])
    assert catalog.solve_many(sites, column={"demand": "site"}).cost.tolist() == [6]


@pytest.mark.filterwarnings("ignore::rbc.Note")
def test_a_catalogue_comes_back_from_its_frame_or_is_refused():
    text = "name,price,x,salt,Stock,offset\ncheap,1,1,5,2,-3\nmild,3,1,1,9,0\nmaximum,,,6,,\n"
    catalog = rbc.Catalog.read(io.StringIO(text), column={"resource": "Stock", "skip": "offset"})
    again = rbc.Catalog(catalog.to_frame())
    assert (again.components, again.resources) == (catalog.components, catalog.resources)
    assert again.solve({"x": 2}).cost == 4
    packs = rbc.Catalog([{"name": "a", "price": 1, "pack": 6}], column={"resource": "pack"})
    with pytest.raises(rbc.InputError, match="'pack' would be a reserved column"):
        packs.to_frame()


@pytest.mark.filterwarnings("ignore::rbc.Note")
def test_where_reaches_a_frame_of_demands(rack):
    sites = pandas.DataFrame({"zone": ["eu", "us", "eu"], "cores": [48, 1, 0]}, index=list("abc"))
    assert rack.solve_many(sites, where={"zone": "eu"}).cost.to_dict() == {"a": 7270, "c": 0}


@pytest.mark.filterwarnings("ignore::rbc.Note")
def test_units_tags_and_owned_units_survive_a_pickle():
    nodes = [{"name": "arm", "price": 1, "memory": "4Gi", "arch": "arm", "own": 0},
             {"name": "x86", "price": 5, "memory": "4Gi", "arch": "x86", "own": 1}]
    pods = [{"name": "a", "memory": "3072Mi", "arch": "x86"}, {"name": "b", "memory": "3Gi"}]
    catalog = pickle.loads(pickle.dumps(rbc.Catalog(nodes, items=pods, where="arch!=none")))
    assert catalog.solve().cost == 1
    assert catalog.solve({"a": 2}).cost == 5
    assert catalog.solve({"b": 0, "memory": "8192Mi"}).cost == 1


def test_a_pickled_catalogue_does_not_write_over_its_file(tmp_path):
    path = tmp_path / "parts.json"
    rbc.Catalog([{"name": "a", "price": 1, "x": 1}]).write(path)
    copy = pickle.loads(pickle.dumps(rbc.Catalog(path)))
    with pytest.raises(rbc.InputError, match="parts.json"):
        copy.write(path)
