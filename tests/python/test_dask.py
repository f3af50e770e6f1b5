"""The manual's recipe for Dask, on a cluster of local processes."""

import os
import signal

import pandas
import psutil
import pytest
from distributed import Client, Nanny, Scheduler, SpecCluster, WorkerPlugin

import rbc
from common import RACK, manual, rack_demands

DEMANDS = pandas.DataFrame(rack_demands(200))


class KillOneWorker(WorkerPlugin):
    """Kills the worker that finishes the cluster's second chunk, before it can report that."""

    def __init__(self, folder):
        self.folder = folder

    def transition(self, key, start, finish, **details):
        is_chunk = str(key).startswith(("solve", "build"))
        if not is_chunk or (start, finish) != ("executing", "memory"):
            return
        for mark in "first", "killed":
            try:
                (self.folder / mark).touch(exist_ok=False)
            except FileExistsError:
                continue
            if mark == "killed":
                os.kill(os.getpid(), signal.SIGKILL)
            return


@pytest.fixture(scope="module")
def recipe():
    names = {"__name__": "recipe"}
    [code] = [code for heading, _, code in manual() if "Dask" in heading]
    exec(code, names)
    return names


@pytest.fixture
def client(tmp_path):
    # With no dashboard there is still a server for health checks, by default on every interface.
    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    worker = {"cls": Nanny, "options": {**local, "nthreads": 1, "local_directory": str(tmp_path)}}
    scheduler = {"cls": Scheduler, "options": {**local, "port": 0}}
    with SpecCluster({0: worker, 1: worker}, scheduler) as cluster, Client(cluster) as client:
        ours = {os.getpid(), *(child.pid for child in psutil.Process().children(recursive=True))}
        assert {c.laddr.ip for c in psutil.net_connections() if c.pid in ours} == {"127.0.0.1"}
        register = getattr(client, "register_plugin", None) or client.register_worker_plugin
        register(KillOneWorker(tmp_path))
        yield client
    assert (tmp_path / "killed").exists()


def test_a_cluster_that_loses_a_worker_gets_the_costs_of_one_process(recipe, client, library):
    rack = rbc.Catalog.read(RACK)
    options = {"exclude": "gpu-*", "library": library}
    table = recipe["solve_on"](client, rack, DEMANDS, rows=20, **options)
    columns = ["status", "cost", "bound"]
    assert table[columns].equals(rack.solve_many(DEMANDS, threads=1, **options)[columns])


def test_a_cluster_that_loses_a_worker_builds_a_whole_library(recipe, client, tmp_path):
    rack = rbc.Catalog.read(RACK)
    library = recipe["build_on"](client, rack, DEMANDS[:16], tmp_path / "rack.library", rows=4)
    assert library.info(rack)["demands"] == 16 and library.info(rack)["stale"] == 0
    assert rack.solve_many(DEMANDS, library=library).cost.equals(rack.solve_many(DEMANDS).cost)
