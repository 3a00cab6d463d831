import pytest

from rumbo.engine import policy
from rumbo.engine.switch import Switch


@pytest.fixture(autouse=True)
def fresh_accounts(monkeypatch):
    monkeypatch.setattr(policy, "_accounts", {})
    monkeypatch.setattr(policy, "_GRACE_FOR_CODE", 100)


@pytest.fixture
def switch_at(monkeypatch):
    """Makes the next searches try machine code after so many steps, whatever the clock says."""

    def choose(steps):
        policy._accounts.clear()
        bounded = Switch.bounded

        def has_waited(switch, job):
            is_open = switch.patience != float("inf") and not switch.account.set_order
            return is_open and job.steps >= steps and job.may_go_over()

        def up_to_there(switch, job, budget):
            return bounded(switch, job, min(budget, steps - job.steps) if job.steps < steps else budget)

        monkeypatch.undo()
        monkeypatch.setattr(policy, "_GRACE_FOR_CODE", 100)
        monkeypatch.setattr(Switch, "_has_waited", has_waited)
        monkeypatch.setattr(Switch, "bounded", up_to_there)

    return choose
