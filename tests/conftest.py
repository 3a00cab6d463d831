import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Compiled containers check their indices, and no other process takes the cores to optimise code that has served.
os.environ.setdefault("RUMBO_DEBUG", "indices,quick")
# Otherwise each process that imports NumPy starts threads that spin for a while.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A shell starts a background job with Ctrl-C ignored, and the tests that send it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="module", autouse=True)
def small_heap():
    """Hides the objects of earlier modules from the collector, which would go through them again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def woven_at_once(monkeypatch):
    """Weaving takes memory, and by default the clock decides when. With this, the first slice does it."""
    monkeypatch.setattr("rumbo.engine.policy.SECONDS_TO_LOAD", 0)


@pytest.fixture
def never_woven(monkeypatch):
    """For tiny searches with hundreds of combinations of parts, each of which takes far longer to weave than to run."""
    monkeypatch.setattr("rumbo.engine.engine.Engine.sliced", lambda engine, advance: advance)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public benchmark data beside the checkout, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder
