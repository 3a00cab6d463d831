import logging
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import cloudpickle
import pytest


@pytest.fixture(autouse=True)
def tests_travel_by_value(request):
    """Workers cannot import a test module, just as they cannot import a user's script."""
    module = sys.modules[request.module.__name__]
    cloudpickle.register_pickle_by_value(module)
    yield
    cloudpickle.unregister_pickle_by_value(module)


@pytest.fixture(scope="package")
def processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


@contextmanager
def local_cluster(workers):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=workers, threads_per_worker=1, scheduler_kwargs=scheduler, **settings
        ) as own,
        distributed.Client(own, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="package")
def dask():
    with local_cluster(2) as client:
        yield client


@pytest.fixture
def doomed_dask():
    config = pytest.importorskip("dask.config")
    with config.set({"distributed.comm.timeouts.connect": "3s"}), local_cluster(1) as client:
        yield client


@pytest.fixture(params=["processes", "dask"])
def executor(request):
    found = request.getfixturevalue(request.param)
    return found.get_executor() if request.param == "dask" else found
