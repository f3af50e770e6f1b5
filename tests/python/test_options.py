"""Every option of `rbc solve` is a keyword, and gives the command's answers."""

import re
import warnings
from fractions import Fraction
from pathlib import Path

import openpyxl
import pandas
import pytest

import rbc
from common import FACTORY, NODES, PODS, RACK, RACK_DEMANDS, command, run
from rbc import _options

FILES = {
    "limits.csv": b"resource,min,max\ncores,64,70\nram_gb,600,\n",
    "headings.csv": b"Type,List,Offer,cores\na,10,9,4\nb,30,15,8\n",
    "unpriced.csv": b"name,price,cores\na,10,4\nb,,8\n",
    "comma.csv": b"name;price;cores\na;1,250;4\n",
    "cyrillic.csv": "name,price,cores\nсервер,10,4\n".encode("koi8-r"),
    "cores.csv": b"cores\n9\n",
    "in-use.csv": b"component,count\ncompute-1u,2\n",
    "bad-row.csv": b"cores\n9\nmany\n12\n",
    "prices.csv": b"name,price\na,10\nb,30\n",
    "amounts.csv": b"name,cores\na,2\nb,9\n",
    "disks.csv": b"name,price,disk\na,10,500\n",
}
ON_RACK = [RACK, RACK_DEMANDS]
CBLR = {"method": "cblr", "steps": 40}
ADVISED = {**CBLR, "library": "rack.library"}
LINE = {"need": ["frame=3", "ore=-400"]}

# option: the files, other options, a value, and the same on the command line
EXAMPLES = {
    "method": (ON_RACK, {"steps": 1}, "guided", ["guided"]),
    "steps": (ON_RACK, {"method": "cblr"}, 3, ["3"]),
    "order": (ON_RACK, CBLR, "random", ["random"]),
    "neighbours": (ON_RACK, ADVISED, 1, ["1"]),
    "distance": (ON_RACK, ADVISED, "euclidean", ["euclidean"]),
    "aggregate": (ON_RACK, {**ADVISED, "order": "published"}, "vote", ["vote"]),
    "time_limit": (ON_RACK, {"method": "deepening", "need": "cores=1", "max_count": 4}, 0, ["0"]),
    "gap": (ON_RACK, {}, Fraction(1, 2), ["0.5"]),
    "seed": (ON_RACK, {**CBLR, "order": "random"}, 7, ["7"]),
    "verify": (ON_RACK, {}, True, [None]),
    "divisible": (ON_RACK, {}, ["web-*"], ["web-*"]),
    "exclude": (ON_RACK, {}, ["web-*", "pdu-3kw"], ["web-*", "pdu-3kw"]),
    "min": (ON_RACK, {}, {"gpu-4u": 1, "web-1u": 4}, ["gpu-4u=1", "web-1u=4"]),
    "max": (ON_RACK, {}, {"web-1u": 0}, ["web-1u=0"]),
    "price": (ON_RACK, {}, {"web-1u": 999.99}, ["web-1u=999.99"]),
    "own": (ON_RACK, {}, {"compute-1u": 2}, ["compute-1u=2"]),
    "max_count": (ON_RACK, {}, 5, ["5"]),
    "max_kinds": (ON_RACK, {}, 4, ["4"]),
    "budget": (ON_RACK, {}, 50000.5, ["50000.5"]),
    "idle": ([FACTORY], LINE, "*", ["*"]),
    "fixed": ([FACTORY], {**LINE, "idle": "*"}, "ingot", ["ingot"]),
    "top": (ON_RACK, {}, 3, ["3"]),
    "maximize": (ON_RACK, {"budget": 90000}, "cores", ["cores"]),
    "sensitivity": (ON_RACK, {}, True, [None]),
    "minimize": (ON_RACK, {}, ["ram_gb", "cores"], ["ram_gb", "cores"]),
    "tradeoff": ([RACK, "cores.csv"], {"minimize": "ram_gb"}, True, [None]),
    "allow_short": (ON_RACK, {"max_count": 5}, True, [None]),
    "from": ([RACK, "cores.csv"], {}, "in-use.csv", ["in-use.csv"]),
    "max_changes": ([RACK, "cores.csv"], {"from": "in-use.csv"}, 3, ["3"]),
    "keep_going": ([RACK, "bad-row.csv"], {}, True, [None]),
    "stats": (ON_RACK, {}, True, [None]),
    "need": (ON_RACK, {}, {"gpus": 1, "cores<=": 1000}, ["gpus=1", "cores<=1000"]),
    "limits": ([RACK, "cores.csv"], {}, "limits.csv", ["limits.csv"]),
    "items": ([NODES], {"need": "cpu=3"}, PODS, [PODS]),
    "column": (
        ["headings.csv", "cores.csv"], {},
        {"name": "Type", "price": "Offer", "skip": ["List"]},
        ["name=Type", "price=Offer", "skip=List"],
    ),
    "where": (ON_RACK, {}, ["price<7000", "name!=web*"], ["price<7000", "name!=web*"]),
    "skip_unpriced": (["unpriced.csv", "cores.csv"], {}, True, [None]),
    "sheet": (["book.xlsx", "cores.csv"], {}, "sale", ["sale"]),
    "demand_sheet": (["book.xlsx"], {}, "needs", ["needs"]),
    "amounts": (["prices.csv", "cores.csv"], {}, "amounts.csv", ["amounts.csv"]),
    "unit": (["disks.csv"], {"need": "disk=2TiB"}, {"disk": "GiB"}, ["disk=GiB"]),
    "kilobyte": (["disks.csv"], {"need": "disk=2TB", "unit": "disk=GB"}, 1024, ["1024"]),
    "hidden": (["book.xlsx", "cores.csv"], {"sheet": "old"}, "skip", ["skip"]),
    "decimal": (["comma.csv", "cores.csv"], {}, "comma", ["comma"]),
    "encoding": (["cyrillic.csv", "cores.csv"], {}, "koi8-r", ["koi8-r"]),
    "library": (ON_RACK, CBLR, "rack.library", ["rack.library"]),
    "learn": (ON_RACK, {"library": "new.library"}, True, [None]),
    "independent": (ON_RACK, {}, True, [None]),
    "threads": (ON_RACK, {}, 2, ["2"]),
}
OF_CATALOG = {"column", "where", "skip_unpriced", "sheet", "decimal", "encoding", "amounts",
              "unit", "hidden"}
ONLY_PRINTED = {"format", "output", "trace", "subtotal", "help"}
ALWAYS_ON_THE_COMMAND_LINE = {"reason", "more_tables"}


def all_options():
    helped = re.findall(r"^  --([a-z-]+)", run("solve", "--help").stdout, re.M)
    listed = {*_options.table("solve"), *_options.table("read")}
    names = listed | {name.replace("-", "_") for name in helped}
    names.remove("in_use")  # it is how from_ passes counts
    return sorted(names - ONLY_PRINTED - ALWAYS_ON_THE_COMMAND_LINE)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, library):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    library.save("rack.library")
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, price in ("list", 10), ("sale", 7):
        sheet = book.create_sheet(title)
        sheet.append(["name", "price", "cores"])
        sheet.append(["a", price, 4])
    needs = book.create_sheet("needs")
    needs.append(["name", "cores"])
    needs.append(["big", 100])
    old = book.create_sheet("old")
    for row in ["name", "price", "cores"], ["gone", 1, 4], ["a", 9, 4]:
        old.append(row)
    old.row_dimensions[2].hidden = True
    book.save("book.xlsx")


def flags(keyword, values):
    flag = "--" + keyword.replace("_", "-")
    return [word for value in values for word in ([flag] if value is None else [flag, value])]


def summary(get):
    keys = "status cost bound counts steps rank amount glpk reason loads".split()
    keys += ["amounts", "short", "add", "remove"]
    facts = {key: get(key) or None for key in keys}
    levels = {name: Fraction(level) for name, level in (get("running") or {}).items()}
    return {**facts, "running": levels, "stats": sorted(get("stats") or []),
            "entry_prices": sorted(get("entry_prices") or [])}


def in_python(paths, options):
    reading = {keyword: options[keyword] for keyword in OF_CATALOG & options.keys()}
    others = {keyword: options[keyword] for keyword in options.keys() - OF_CATALOG}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rbc.Note)
        results = rbc.Catalog.read(paths[0], **reading).solve_many(*paths[1:], **others)
    return [summary(lambda key: getattr(rank, key)) for first in results for rank in first.ranks]


@pytest.mark.parametrize("option", all_options())
def test_an_option_gives_the_answers_of_the_command(option):
    paths, others, value, values = EXAMPLES[option]
    others = {"threads": 1, **others}  # so that both meet ties in the same order
    try:
        without = in_python(paths, others)
    except rbc.InputError:
        without = None
    answers = in_python(paths, {**others, option: value})
    Path("new.library").unlink(missing_ok=True)

    words = [flags(k, v if isinstance(v, list) else [v]) for k, v in others.items() if k != option]
    printed = command("solve", *paths, *sum(words, []), *flags(option, values))
    if option in ("threads", "independent"):  # which change no proved cost
        assert [answer["cost"] for answer in answers] == [line["cost"] for line in printed]
    else:
        assert answers == [summary(line.get) for line in printed]
        assert answers != without, "the example shows no effect"


@pytest.mark.parametrize("option", sorted(set(_options.table("solve")) & set(EXAMPLES)))
def test_an_option_works_on_one_demand_and_does_not_outlast_its_call(option):
    paths, others, value, _ = EXAMPLES[option]
    demand = {"cores": 96, "ram_gb": 200} if paths[0] == RACK else {"plate": 5}
    options = {**others, option: value}
    catalog = rbc.Catalog.read(paths[0])
    expected = rbc.Catalog.read(paths[0]).solve_many([{"name": "demand", **demand}], **options)
    plain = rbc.Catalog.read(paths[0]).solve(demand)
    assert [catalog.solve(demand, **options)] == expected
    if expected[0].status == "optimal":  # else what the solver has learnt may change the cost
        assert catalog.solve(demand, **options).cost == expected[0].cost
    assert catalog.solve(demand) == plain


@pytest.mark.parametrize(
    "options, words",
    [
        ({"time_limit": -1}, ["--time-limit", "-1"]),
        ({"method": "exat"}, ["--method", "exat"]),
        ({"max": {"wbe-1u": 1}}, ["--max", "wbe-1u=1"]),
        ({"own": {"web-1u": 1.5}}, ["--own", "web-1u=1.5"]),
        ({"exclude": "nothing*"}, ["--exclude", "nothing*"]),
        ({"need": {"corse": 1}}, ["--need", "corse=1"]),
        ({"order": "published"}, ["--order", "published"]),
        ({"learn": True}, ["--learn"]),
        ({"library": "cores.csv"}, ["--library", "cores.csv"]),
        ({"limits": "missing.csv"}, ["--limits", "missing.csv"]),
        (
            {"learn": True, "library": "new.library", "top": 2},
            ["--learn", "--library", "new.library", "--top", "2"],
        ),
    ],
)
def test_a_bad_option_gets_the_message_of_the_command(rack, options, words):
    with pytest.raises(rbc.InputError) as caught:
        rack.solve_many(RACK_DEMANDS, **options)
    assert run("solve", *ON_RACK, *words).stderr.splitlines()[0] == f"rbc: {caught.value}"
    assert rack.solve({"cores": 48}).cost == 7270


def test_a_keyword_that_is_unknown_or_misplaced_is_refused(rack):
    with pytest.raises(rbc.InputError, match="did you mean 'time-limit'"):
        rack.solve({"cores": 1}, time_limt=2)
    with pytest.raises(rbc.InputError, match="did you mean 'where'"):
        rbc.Catalog.read(RACK, were="price<5")
    with pytest.raises(rbc.InputError, match="sheet is an option of Catalog"):
        rack.solve({"cores": 1}, sheet="A")
    with pytest.raises(rbc.InputError, match="no column 'price'"):
        rack.solve({"cores": 1}, where="price<5")
    with pytest.raises(rbc.InputError, match="limits is an option of solve"):
        rbc.Catalog.read(RACK, limits="limits.csv")
    with pytest.raises(rbc.InputError, match="--threads: 0"):
        rack.solve_many(RACK_DEMANDS, threads=0)
    with pytest.raises(rbc.InputError, match="--threads: 1025 is not .* from 1 to 1024"):
        rack.solve_many(RACK_DEMANDS, threads=1025)
    with pytest.raises(rbc.InputError, match=r"write solve\(\{'cores': 48\}\)"):
        rack.solve(cores=48)
    with pytest.raises(rbc.InputError, match="--top: '2,3'"):
        rack.solve({"cores": 1}, top=[2, 3])


@pytest.mark.parametrize("missing", [float("nan"), pandas.NA], ids=repr)
def test_none_is_the_default_and_nan_is_refused(rack, missing):
    assert rack.solve({"cores": 48}, budget=None, top=None, exclude=[]).cost == 7270
    for name, value in {
        "budget": missing, "verify": missing, "exclude": ["web-1u", missing],
        "max": {"web-1u": missing}, "need": {"ram_gb": missing},
    }.items():
        with pytest.raises(rbc.InputError, match=f"--{name}: .* is no value"):
            rack.solve({"cores": 48}, **{name: value})


def test_an_idle_option_gets_a_note(rack):
    with pytest.warns(rbc.Note) as notes:
        rack.solve({"cores": 48}, steps=5)
    assert run("solve", *ON_RACK, "--steps=5").stderr == f"rbc: note: {notes[0].message}\n"


def test_a_value_that_was_changed_in_place_is_read_again(rack):
    most = {"compute-1u": 1}
    assert rack.solve({"cores": 48}, max=most).cost == 7270
    most["compute-1u"] = 0
    assert rack.solve({"cores": 48}, max=most).cost > 7270


def test_items_and_limits_may_be_tables_in_memory(rack):
    nodes, pods = pandas.read_csv(NODES), pandas.read_csv(PODS, index_col="name")
    [printed] = command("solve", NODES, "--items", PODS)
    for result in rbc.Catalog(nodes, items=pods).solve(), rbc.Catalog(nodes).solve(items=pods):
        assert (result.cost, result.loads) == (printed["cost"], printed["loads"])
    [printed] = command("solve", RACK, "--limits", "limits.csv")
    for index in None, "resource":
        limits = pandas.read_csv("limits.csv", index_col=index)
        assert rack.solve(limits=limits).cost == printed["cost"]
