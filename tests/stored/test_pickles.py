"""What users pickled with any release loads whole, and new pickles do not depend on where a file lies."""

import io
import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from rumbo import stored
from tests.stored.samples import facts, samples

ARCHIVES = sorted(Path(__file__).parent.glob("release-*.zip"))
STABLE_MODULES = {"rumbo", "rumbo.spaces", "rumbo.heuristics", "rumbo.stored"}


def released():
    for path in ARCHIVES:
        with zipfile.ZipFile(path) as archive:
            for name, known in json.loads(archive.read("facts.json")).items():
                yield pytest.param(name, archive.read(f"{name}.pickle"), known, id=f"{path.stem}/{name}")


def limited_to(found, known):
    """What was found, less the fields that a later release has added."""
    if isinstance(found, dict) and isinstance(known, dict):
        return {key: limited_to(found[key], known[key]) for key in found if key in known}
    if isinstance(found, list) and isinstance(known, list) and len(found) == len(known):
        return list(map(limited_to, found, known))
    return found


@pytest.mark.parametrize(("name", "pickled", "known"), list(released()))
def test_a_released_pickle_loads_whole_and_can_be_stored_again(name, pickled, known):
    thing = pickle.loads(pickled)
    assert limited_to(facts(name, thing), known) == known
    assert limited_to(facts(name, pickle.loads(pickle.dumps(thing))), known) == known
    if hasattr(thing, "to_dict"):
        assert repr(thing) and format(thing, "markdown")


def test_released_pickles_load_in_a_program_that_has_not_imported_rumbo():
    script = """
import pickle, sys, zipfile
archive = zipfile.ZipFile(sys.argv[1])
print(len([pickle.loads(archive.read(name)) for name in archive.namelist() if name.endswith(".pickle")]))"""
    assert int(subprocess.check_output([sys.executable, "-c", script, ARCHIVES[0]])) > 50


def test_new_pickles_name_only_stable_paths(tmp_path):
    named = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            named.add((module, name))
            return super().find_class(module, name)

    for thing in samples(tmp_path).values():
        Recorder(io.BytesIO(pickle.dumps(thing))).load()
    ours = {(module, name) for module, name in named if module.partition(".")[0] == "rumbo"}
    assert ("rumbo", "Result") in ours
    unstable = [f"{module}.{name}" for module, name in ours if module not in STABLE_MODULES]
    assert unstable == [], "mark these with @pickled_in, and list them in rumbo/stored.py"


def test_every_stored_name_is_pickled_under_that_name():
    for name in stored._HOMES:
        assert (getattr(stored, name).__module__, getattr(stored, name).__name__) == ("rumbo.stored", name)
