"""A resumed batch keeps an answer only while everything that it came from is unchanged."""

import json
import os
import subprocess
import sys

import pytest

PROBLEM = """import json, pathlib, subprocess, sys
from rumbo import Problem
HERE = pathlib.Path(__file__).parent
{}
problem = Problem(start=0, goal=9, edges=lambda n: [(n + 1, step())])
"""
FROM_JSON = "STEP = json.load(open('step' + '.json'))\nstep = lambda: STEP"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def batch(folder, *arguments):
    command = [sys.executable, "-m", "rumbo", "batch", *(arguments or ("p.py", "q.txt")), "-o", "out.jsonl"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("code", "name", "before", "after"),
    [
        (FROM_JSON, "step.json", "1", "2"),
        ("from rules import step", "rules.py", "step = lambda: 1", "step = lambda: 2"),
        (
            "sys.path.append('site-packages')\nfrom rules import step",
            "site-packages/rules.py",
            "step = lambda: 1",
            "step = lambda: 2",
        ),
        ("step = lambda: int((HERE / 'late').read_text())", "late", "1", "2"),
        ("step = lambda: 1 + sum(len(one.read_text()) for one in MORE)\nMORE = list(HERE.glob('*.more'))\nstep()",
         "new.more", None, "2"),
        (
            "STEP = int(subprocess.check_output([sys.executable, 'tool.py']))\nstep = lambda: STEP",
            "tool.py",
            "print(1)",
            "print(2)",
        ),
    ],
    ids=["data", "module", "installed", "read in the search", "a further file", "read by another process"],
)  # fmt: skip
def test_a_changed_input_is_refused(tmp_path, code, name, before, after):
    write(tmp_path, {"p.py": PROBLEM.format(code), "q.txt": "7\n8\n", **({name: before} if before else {})})
    assert batch(tmp_path).returncode == 0
    log = tmp_path / "out.jsonl"
    log.write_text(log.read_text().splitlines(keepends=True)[1])
    assert "resuming: 1 of 2" in batch(tmp_path).stderr
    finished = log.read_text()
    write(tmp_path, {name: after})
    os.utime(tmp_path / name, (0, 0))
    done = batch(tmp_path)
    assert done.returncode == 2
    assert f"cannot be resumed: {name}" in done.stderr
    assert log.read_text() == finished


def test_a_cache_a_diary_and_a_move_change_nothing(tmp_path):
    code = """try:
    STEP = int((HERE / 'kept.txt').read_text())
except OSError:
    STEP = int((HERE / 'step.txt').read_text())
    (HERE / 'kept.txt').write_text(str(STEP))
def step():
    with open('diary.txt', 'a') as diary:
        diary.write('asked')
    return STEP"""
    write(tmp_path / "old", {"p.py": PROBLEM.format(code), "q.txt": "7\n", "step.txt": "1", "diary.txt": ""})
    assert batch(tmp_path / "old").returncode == 0
    (tmp_path / "old").rename(tmp_path / "new")
    assert "resuming: 1 of 1" in batch(tmp_path / "new").stderr


def test_the_positions_beside_a_road_file_are_an_input(tmp_path):
    positions = "p aux sp co 2\nv 1 0 0\nv 2 10 0\n"
    write(tmp_path, {"a.gr": "p sp 2 1\na 1 2 10\n", "a.co": positions, "q.txt": "near:1,0;2\n"})
    assert batch(tmp_path, "a.gr", "q.txt").returncode == 0
    record = json.loads((tmp_path / "out.jsonl").read_text())
    assert record["notes"] == ["near:1,0 is taken as the node 1, which is 1 away"]
    write(tmp_path, {"a.co": positions.replace("10", "1")})
    assert "a.co has changed" in batch(tmp_path, "a.gr", "q.txt").stderr


OLD_FILES = {
    "p.py": PROBLEM.format(FROM_JSON),
    "step.json": "1",
    "q.txt": "7\n8\n",
    "boards.txt": "1 0 2 3\n0 1 2 3\n",
    "roads.csv": "from,to,km\n7,8,1\n",
}


def write_old_output(folder, fingerprint):
    """The fingerprints are those that release 0.1.0 wrote."""
    for name, text in OLD_FILES.items():
        (folder / name).write_bytes(text.encode())
    write(folder, {"out.jsonl": f'{{"batch": "{fingerprint}", "line": 1, "status": "solved"}}\n'})


@pytest.mark.parametrize(
    ("arguments", "fingerprint"),
    [
        ("p.py q.txt", "54df1b0ad96eb2a9"),
        ("tiles boards.txt -s astar:2 --max-seconds 9", "b5adb508ea2a99e1"),
        ("roads.csv q.txt --goal 8 --undirected --no-paths", "dd51387ef082f1a2"),
    ],
)
def test_the_output_of_the_first_release_resumes(tmp_path, arguments, fingerprint):
    write_old_output(tmp_path, fingerprint)
    done = batch(tmp_path, *arguments.split())
    assert done.returncode == 0
    assert "resuming: 1 of 2" in done.stderr


def test_the_output_of_the_first_release_is_judged_by_its_date(tmp_path):
    write_old_output(tmp_path, "54df1b0ad96eb2a9")
    os.utime(tmp_path / "out.jsonl", (0, 0))
    assert "step.json is newer than these results" in batch(tmp_path).stderr
