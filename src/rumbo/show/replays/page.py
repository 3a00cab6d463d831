"""The page that replays a search: one file, which needs nothing from outside."""

import base64
import gzip
import hashlib
import json
from html import escape as quoted
from importlib.resources import files
from string import Template
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.paths.result import Result
from rumbo.paths.trace import Trace
from rumbo.show import escape
from rumbo.show.pictures.pictures import checked_room, chosen, suited
from rumbo.show.replays.paths import path_replays
from rumbo.show.replays.script import Script
from rumbo.show.run import Run

ROOM = 200
MOST_SEARCHES = 4
_SCRIPTS = ("search.js", "scripted.js", "cards.js", "tree.js", "views.js", "stage.js", "player.js")


class Page:
    """A replay. It shows itself in Jupyter."""

    def __init__(self, title: str, recordings: list[dict[str, Any]]):
        self._title, self._recordings = title, recordings

    def html(self) -> str:
        script = "\n".join(map(_asset, _SCRIPTS))
        # Packed, users' text is no part of the markup.
        packed = gzip.compress(json.dumps(self._recordings, separators=(",", ":")).encode(), 6, mtime=0)
        keys = {key: name for recording in self._recordings for key, name in recording["legend"].items()}
        return Template(_asset("replay.html")).substitute(
            title=escape.html(self._title),
            legend="".join(f'<li class="{key}">{name}</li>' for key, name in keys.items()),
            style=_asset("replay.css"),
            script=script,
            digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=base64.b64encode(packed).decode(),
        )

    def _repr_html_(self) -> str:
        frame = 'title="Replay" sandbox="allow-scripts" style="width:100%;height:640px;border:0"'
        return f'<iframe {frame} srcdoc="{quoted(self.html())}"></iframe>'


def replay(
    *results: Any,
    kind: str | None = None,
    title: str = "A search, step by step",
    max_nodes: int = ROOM,
    pruned: bool = True,
) -> Page:
    """A page that replays traced results, side by side. `kind` is the view that it opens with."""
    if not 1 <= len(results) <= MOST_SEARCHES:
        raise ProblemError(f"a page replays 1 to {MOST_SEARCHES} searches, not {len(results)}")
    room = checked_room(max_nodes)
    if all(isinstance(result, Result | Trace) for result in results):
        return Page(title, path_replays(list(map(Run, results)), kind, room, pruned))
    for result in results:
        chosen(kind, suited(result))
        if isinstance(result, Result | Trace):
            raise ProblemError("a search for a path is replayed only beside others of its sort")
    return Page(title, [_script_of(result, pruned).data(room) for result in results])


def _script_of(result: Any, pruned: bool) -> Script:
    if result.family == "game":
        from rumbo.show.replays.games import GameReplay
        from rumbo.show.replays.simulations import simulations_script

        trace = getattr(result, "trace", result)
        if trace is not None and trace.root.simulations is not None:
            return simulations_script(result)
        return GameReplay(result, pruned).script
    from rumbo.show.replays.plans import PlanReplay

    return PlanReplay(result).script


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")
