"""Memory, garbage collection, threads and Ctrl-C."""

import contextlib
import copy
import ctypes
import gc
import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy
import pandas
import pytest

import rbc
from common import FACTORY, NODES, OFFICE, PODS, RACK, hard_problem, rack_demands

IS_SANITIZED = hasattr(ctypes.CDLL(None), "__sanitizer_get_current_allocated_bytes")


@pytest.fixture
def quick_collector():
    gc.freeze()  # or each collection would go through all of pandas
    yield
    gc.unfreeze()


def bytes_in_use():
    """Count what malloc() has handed out, and each of Python's small objects as the least it is."""
    gc.collect()
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()  # which keep names for a while
    process = ctypes.CDLL(None)
    if IS_SANITIZED:
        count = process["__sanitizer_get_current_allocated_bytes"]
        count.restype = ctypes.c_size_t
        return count()

    class Usage(ctypes.Structure):
        _fields_ = [("sizes", ctypes.c_size_t * 10)]

    process.mallinfo2.restype = Usage
    sizes = process.mallinfo2().sizes
    mapped, in_heap = sizes[4], sizes[7]
    return mapped + in_heap + 16 * sys.getallocatedblocks()


def leaks(work, rounds):
    """The allocator's caches grow now and then, but a leak grows in every run of rounds."""
    before = None
    for _ in range(20):
        for _ in range(rounds):
            work()
        after = bytes_in_use()
        if before is not None and after - before < 8 * rounds:
            return False
        before = after
    return True


def test_the_measure_sees_the_smallest_leak(quick_collector):
    malloc = ctypes.CDLL(None).malloc
    assert leaks(lambda: malloc(16), 500)


def test_solving_does_not_grow_memory(rack, quick_collector):
    demands = itertools.cycle(rack_demands(10))
    assert not leaks(lambda: rack.solve(next(demands)), 10000)


def test_no_other_call_grows_memory(library, quick_collector):
    features = numpy.arange(12).reshape(6, 2)

    def work():
        rack = pickle.loads(pickle.dumps(rbc.Catalog.read(RACK)))
        rack.solve({"cores": 48, "gpus<=": 0}, top=2, stats=True).ranks[1].balances
        rack.solve({"cores": 48}, budget=1, threads=2, progress=lambda progress: None)
        rack.solve({"cores": -1}, library=library)
        rack.solve_many([{"cores": 1}, {"cores": 2}], threads=2)
        rbc.Catalog.read(OFFICE)._repr_html_()
        rbc.Catalog.read(NODES).solve({"web": 1}, items=PODS)
        rbc.Catalog.read(FACTORY).solve({"plate": 1, "ore": -9}, idle="*")
        library.query(rack, {"cores": 48})
        rbc.LabelRanker(threads=1).fit(features, features).score(features, features)
        for demands, options in [([{"cores": 1}, {"cores": "x"}], {}), ([], {"top": 0})]:
            with contextlib.suppress(rbc.InputError):
                rack.solve_many(demands, **options)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rbc.Note)
        assert not leaks(work, 40)


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))), ids=str)
def test_objects_may_go_in_any_order(library, quick_collector, order):
    catalog, own = rbc.Catalog.read(RACK), copy.copy(library)
    result = catalog.solve({"cores": 48}, library=own, top=2)
    held = [catalog, own, result, result.ranks[1]]
    for item in held:
        item.cycle = item  # which leaves the order within each step to the collector
    del catalog, own, result, item
    for k in order:
        if k == 0:
            assert held[k].solve({"cores": 48}, library=held[1]).cost == 7270
        elif k == 1:
            assert held[k].info()["demands"] == 8
        else:
            assert held[k].balances["cores"].needed == 48
        held[k] = None
        gc.collect()


def test_a_catalogue_pickles_whole():
    with pytest.warns(rbc.Note):
        nodes = rbc.Catalog(pandas.read_csv(NODES).assign(zone="west"), items=PODS)
    clone = pickle.loads(pickle.dumps(nodes))
    assert clone.to_frame().equals(nodes.to_frame()) and set(clone.to_frame().zone) == {"west"}
    assert clone.solve() == nodes.solve() and clone.solve().loads


def test_threads_may_share_a_catalogue_and_a_library(rack, library):
    learner = rbc.Library()
    options = [{}, {"exclude": "web-1u"}, {"library": library}, {"library": learner, "learn": True}]
    jobs = list(itertools.product(rack_demands(15), options))
    expected = [rbc.Catalog.read(RACK).solve(d, exclude=o.get("exclude")).cost for d, o in jobs]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: rack.solve(job[0], **job[1]).cost, jobs)) == expected
    assert learner.info()["demands"] == 15


class Enough(Exception):
    pass


def long_calls():
    """Each would take hours."""
    rows, demand = hard_problem()
    catalog, limit = rbc.Catalog(rows), {"time_limit": 1e5}
    noise = numpy.random.default_rng(1).normal(size=(20000, 30))
    return {
        "solve": lambda **k: catalog.solve(demand, **limit, **k),
        "solve on threads": lambda **k: catalog.solve(demand, threads=2, **limit, **k),
        "solve_many": lambda **k: catalog.solve_many([demand] * 4, threads=2, **limit, **k),
        "learn": lambda **k: catalog.solve(demand, library=rbc.Library(), learn=True, **limit, **k),
        "build": lambda **k: rbc.Library.build(catalog, [demand], **limit, **k),
        "curve": lambda **k: rbc.curve(catalog, [demand] * 2, folds=2, **limit, **k),
        "fit": lambda **k: rbc.LabelRanker("forest", trees=10**5, leaf=2000, **k).fit(noise, noise),
    }


@pytest.mark.filterwarnings("ignore::rbc.Note")
@pytest.mark.parametrize("name", long_calls())
def test_ctrl_c_from_another_thread_interrupts(name):
    """That thread can only run, and so send the signal, if the call has released the GIL."""
    call, began = long_calls()[name], threading.Event()
    sender = threading.Thread(target=lambda: began.wait() and os.kill(os.getpid(), signal.SIGINT))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    sender.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            timer = threading.Timer(0.3, began.set)
            timer.start()
            call()
    finally:
        sender.join()
        signal.signal(signal.SIGINT, handler)


@pytest.mark.filterwarnings("ignore::rbc.Note")
@pytest.mark.parametrize("name", long_calls())
def test_progress_is_told_and_may_end_the_work(name):
    told = []

    def watch(progress):
        told.append(progress)
        if len(told) == 3:
            raise Enough

    with pytest.raises(Enough):
        long_calls()[name](progress=watch)
    assert len(told) == 3 and told[0].seconds < told[2].seconds


def test_a_progress_function_may_solve_on_the_same_catalogue():
    rows, demand = hard_problem()
    catalog, costs = rbc.Catalog(rows), []

    def watch(progress):
        costs.append(catalog.solve({"r0": 10}, exclude="x*").cost)
        if len(costs) == 3:
            raise Enough

    with pytest.raises(Enough):
        catalog.solve(demand, progress=watch)
    assert set(costs) == {10} and catalog.solve({"r0": 10}).cost == 0


def test_progress_shows_on_one_line_that_is_erased(capsys):
    rows, demand = hard_problem()
    rbc.Catalog(rows).solve(demand, time_limit=0.3, progress=True)
    _, first, *_, last, rest = capsys.readouterr().err.split("\r")
    assert " s" in first and last.isspace() and rest == ""


def test_python_may_exit_while_a_daemon_thread_solves():
    script = """if True:
        import threading, common, rbc
        rows, demand = common.hard_problem()
        began = threading.Event()
        solve = lambda: rbc.Catalog(rows).solve_many([demand] * 2, progress=lambda _: began.set())
        threading.Thread(target=solve, daemon=True).start()
        began.wait()
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=os.path.dirname(__file__))
    assert done.returncode == 0


FORK_WHILE_LEARNING = """
import os, signal, sys, threading, rbc
catalog, library = rbc.Catalog.read(sys.argv[1]), rbc.Library()
has_learnt, is_over = threading.Event(), threading.Event()
def learn():
    while not is_over.is_set():
        catalog.solve_many([{"cores": k} for k in range(1, 9)], library=library, learn=True)
        has_learnt.set()
thread = threading.Thread(target=learn)
thread.start()
has_learnt.wait()
codes = []
while len(codes) < 20 and not any(codes):
    child = os.fork()
    if child == 0:
        signal.alarm(50)
        os._exit(catalog.solve({"cores": 48}, library=library, learn=True).cost != 7270)
    codes.append(os.waitpid(child, 0)[1])
is_over.set()
thread.join()
sys.exit(any(codes))
"""


@pytest.mark.skipif(IS_SANITIZED, reason="AddressSanitizer's malloc() can stay locked in a child")
def test_a_child_that_is_forked_while_a_thread_learns_can_solve():
    subprocess.run([sys.executable, "-c", FORK_WHILE_LEARNING, RACK], check=True)
