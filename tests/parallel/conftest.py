import logging
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor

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


@pytest.fixture(scope="package")
def dask():
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    settings["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def doomed_dask(tmp_path):
    """A client, and the process of its scheduler."""
    distributed = pytest.importorskip("distributed")
    card = str(tmp_path / "scheduler.json")
    common = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        card,
    ]
    started = [
        subprocess.Popen([sys.executable, "-m", "dask", *own, *common], stderr=subprocess.DEVNULL)
        for own in (["scheduler", "--port", "0"], ["worker", "--nthreads", "1", "--no-nanny"])
    ]
    try:
        while not os.path.exists(card) and started[0].poll() is None:
            time.sleep(0.05)
        with distributed.Client(scheduler_file=card, timeout=5, set_as_default=False) as client:
            yield client, started[0]
    finally:
        for process in started:
            process.kill()
            process.wait()


@pytest.fixture(params=["processes", "dask"])
def executor(request):
    found = request.getfixturevalue(request.param)
    return found.get_executor() if request.param == "dask" else found
