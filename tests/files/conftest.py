import json

import pytest
from click.testing import CliRunner

from rumbo.cli.app import app


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Writes a file into the working folder, and gives its path."""
    monkeypatch.chdir(tmp_path)

    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def rumbo():
    """Runs the command. The outcome's `records` are the lines of JSON that it printed."""

    def run(*words):
        outcome = CliRunner().invoke(app, list(map(str, words)))
        outcome.records = [json.loads(line) for line in outcome.stdout.splitlines() if line.startswith("{")]
        return outcome

    return run
