import pytest

from rumbo.spaces import read_pddl


@pytest.fixture
def read(tmp_path):
    """Reads a domain and a task from their texts."""

    def read_texts(domain, task, heuristic=None):
        (tmp_path / "domain.pddl").write_text(domain, encoding="utf-8")
        (tmp_path / "task.pddl").write_text(task, encoding="utf-8")
        return read_pddl(tmp_path / "domain.pddl", tmp_path / "task.pddl", heuristic)

    return read_texts
