"""For tests of hundreds of small functions, which would spend most of their time in LLVM's optimiser."""

import llvmlite.binding as llvm
import pytest

from rumbo.engine.native import loader
from rumbo.engine.native.llvm import compiler


@pytest.fixture
def unoptimised(monkeypatch):
    """Code is compiled as it is written, and is not kept in the cache."""
    create = llvm.Target.create_target_machine
    monkeypatch.setattr(
        llvm.Target, "create_target_machine", lambda *given, **named: create(*given, **named | {"opt": 0})
    )
    monkeypatch.setattr(compiler, "_machine", compiler._machine.__wrapped__)
    monkeypatch.setattr(llvm.ModulePassManager, "run", lambda *given: None)
    monkeypatch.setattr(loader, "remember", lambda name, code: None)
