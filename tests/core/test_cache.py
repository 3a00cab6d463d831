"""The cache trusts only the user's own files, keeps to its size, and deletes nothing that it did not write."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from rumbo.cli.app import app
from rumbo.core import cache
from rumbo.core.cache import is_stored, recall, remember

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs owners and modes")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RUMBO_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def command(*arguments):
    result = CliRunner().invoke(app, ["cache", *arguments])
    assert result.exit_code == 0, result.output
    return result.output


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@posix_only
@pytest.mark.parametrize("part", [".", "code", "code/*"])
@pytest.mark.parametrize("mode", [0o702, 0o720, 0o1777])
def test_what_others_can_write_is_not_read(folder, monkeypatch, part, mode):
    monkeypatch.setattr(cache, "_is_personal_group", lambda number: False)
    remember("code/one", b"1")
    assert recall("code/one") == b"1" and is_stored("code/one")
    (folder if part == "." else next(folder.glob(part))).chmod(mode)
    assert recall("code/one") is None and not is_stored("code/one")


@posix_only
def test_another_users_cache_is_neither_read_nor_written(folder, monkeypatch):
    remember("code/one", b"1")
    before, stranger = contents(folder), os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: stranger)
    remember("code/two", b"2")
    assert recall("code/one") is None and contents(folder) == before
    assert "is not used, because another user" in command()


@posix_only
@pytest.mark.parametrize(
    ("number", "name", "members", "private"),
    [(7, "ada", [], True), (7, "ada", ["bob"], False), (7, "staff", [], False), (0, "ada", [], False)],
)
def test_a_group_may_write_only_if_it_is_the_users_own(monkeypatch, number, name, members, private):
    monkeypatch.setattr("pwd.getpwuid", lambda _: SimpleNamespace(pw_name="ada"))
    monkeypatch.setattr("grp.getgrgid", lambda _: SimpleNamespace(gr_name=name, gr_mem=members))
    assert cache.is_private(SimpleNamespace(st_uid=os.geteuid(), st_gid=number, st_mode=0o775)) == private


@posix_only
def test_a_loose_umask_still_makes_a_private_cache(folder):
    before = os.umask(0)
    try:
        remember("code/one", b"1")
    finally:
        os.umask(before)
    assert recall("code/one") == b"1"
    assert {path.stat().st_mode & 0o077 for path in [folder, *folder.rglob("*")]} == {0}


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.setenv("RUMBO_CACHE", "~/kept")
    remember("code/one", b"1")
    assert [path.parent for path in contents(tmp_path)] == [tmp_path / "home/kept/code"]


@posix_only
@pytest.mark.parametrize("chosen", ["", "~/kept"])
def test_a_user_with_no_home_does_without(tmp_path, chosen):
    script = """
import pwd
pwd.getpwuid = {}.__getitem__
from rumbo import search
from rumbo.spaces import sliding_tiles
print(search(sliding_tiles("7 2 4 5 0 6 8 3 1", heuristic="patterns")).cost)"""
    environment = {
        name: value for name, value in os.environ.items() if name not in ("HOME", "XDG_CACHE_HOME")
    }
    environment["RUMBO_CACHE"] = chosen
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=tmp_path) == b"26\n"
    assert list(tmp_path.iterdir()) == []


def test_the_least_recently_used_goes_first_and_only_from_its_own_section(folder, monkeypatch):
    monkeypatch.setattr(cache, "_USUAL_LIMIT", 3500)
    for age, name in enumerate(["tiles/big", "code/a", "code/b", "code/c"]):
        remember(name, bytes(9000 if name == "tiles/big" else 1000))
        os.utime(next(folder.glob(name + "*")), (age, age))
    theirs = folder / "code" / "notes.txt"
    theirs.write_bytes(bytes(9000))
    os.utime(theirs, (0, 0))
    recall("code/a")
    remember("code/d", bytes(1000))
    assert [name for name in "abcd" if is_stored(f"code/{name}")] == ["a", "c", "d"]
    assert is_stored("tiles/big") and theirs.exists()


def test_clearing_leaves_everything_else(folder):
    for name in ("thesis.tex", "code/main.py", "code/r0123", "tiles/roof.png", "code/old/x.rumbo-cache"):
        (folder / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / name).write_text(name)
    theirs = contents(folder)
    for name in ("code/a", "code/b", "tiles/c", "later/d"):
        remember(name, bytes(600_000))
    shown = command()
    assert str(folder) in shown and "machine code: 2 files, 1.2 MB" in shown and "later: 1 file," in shown
    assert "pattern databases: 1 file, 0.6 MB deleted" in command("--clear")
    assert contents(folder) == theirs


def test_showing_an_absent_cache_does_not_make_it(folder):
    assert "machine code: 0 files" in command("--clear") and not folder.exists()
