"""Finds the commands, and turns what happens in one into an exit status."""

import inspect
import io
import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from rumbo.cli.output import BAD_INPUT, BROKEN_PIPE, CRASHED, INTERRUPTED, tell
from rumbo.core.errors import RumboError

_FIRST = ("solve", "examples")
_HELP = """State-space search: paths, games and AND/OR problems.

Exit status: 0 solved, 1 proven unsolvable, 2 bad input, 3 a limit or gave up, 4 an exception, 130 Ctrl-C.

Try: rumbo solve towns --strategy astar --trace
"""


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    build(sys.argv[1:])(prog_name="rumbo")


def build(arguments: list[str]) -> typer.Typer:
    """The app. Only the command asked for is imported."""
    app = typer.Typer(
        help=_HELP,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_version_option)
    found = sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))
    names = [*_FIRST, *(name for name in found if name not in _FIRST)]
    for name in arguments[:1] if arguments and arguments[0] in names else names:
        app.command(name)(_as_command(import_module(f"rumbo.cli.commands.{name}").command))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("rumbo", version("rumbo"))
        raise typer.Exit


def _version_option(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _as_command(function: Callable[..., int]) -> Callable[..., None]:
    """The function, with each parameter that is a dataclass spread out into its fields."""
    parameters = inspect.signature(function).parameters
    groups = {name: p.annotation for name, p in parameters.items() if is_dataclass(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    spread = [one for name, p in parameters.items() for one in members.get(name, {name: p}).values()]

    def command(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{member: given.pop(member) for member in members[name]})
        raise typer.Exit(_status(lambda: function(**given)))

    command.__doc__ = function.__doc__
    command.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in spread])  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in spread}
    return command


def _status(action: Callable[[], int]) -> int:
    try:
        status = action()
        sys.stdout.flush()
        return status
    except RumboError as error:
        tell(f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        tell("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush complains
        return BROKEN_PIPE
    except (Exception, SystemExit):
        tell(traceback.format_exc().rstrip())
        return CRASHED
