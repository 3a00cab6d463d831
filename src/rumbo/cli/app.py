"""Finds the commands, and turns what happens in one into an exit status."""

import os
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import click

from rumbo.cli.declare import declare
from rumbo.cli.output import BAD_INPUT, BROKEN_PIPE, CRASHED, EXIT_STATUS, INTERRUPTED, tell
from rumbo.cli.streams import prepare_streams
from rumbo.core.errors import RumboError

_FIRST = ("solve", "examples")


def run() -> int:
    """Run the command that the arguments ask for, and give the exit status."""
    prepare_streams()
    try:
        return app(prog_name="rumbo", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
    except SystemExit as error:
        # Click leaves by itself after completing a word, and with 1 when the reader of its help has gone.
        return BROKEN_PIPE if error.code else 0


class _Commands(click.Group):
    """Only the command asked for is imported."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        found = sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))
        return [*_FIRST, *(name for name in found if name not in _FIRST)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return declare(cmd_name, import_module(f"rumbo.cli.commands.{cmd_name}").command, _status)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="rumbo")
def app() -> None:
    """State-space search: paths, games and AND/OR problems.

    Exit status: 0 solved, 1 proven unsolvable, 2 bad input, 3 a limit or gave up, 4 an exception, 130 Ctrl-C.

    Try: rumbo solve towns --strategy astar --trace
    """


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
    except MemoryError:
        pass  # leaving the handler frees what the traceback holds
    except BaseException:
        tell(traceback.format_exc().rstrip())
        return CRASHED
    tell("stopped: there is no more memory")
    return EXIT_STATUS["limit"]
