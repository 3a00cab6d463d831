"""The `rumbo` command."""

import sys
from contextlib import suppress


def main() -> None:
    from rumbo.cli.exiting import others_exit_as_crashed
    from rumbo.cli.output import CRASHED, INTERRUPTED, tell

    with others_exit_as_crashed():
        try:
            from rumbo.cli.app import run

            status = run()
        except KeyboardInterrupt:
            status = INTERRUPTED
        except BaseException:
            status = CRASHED
            with suppress(BaseException):  # there may be no memory left to say it with
                import traceback

                tell(traceback.format_exc().rstrip())
    sys.exit(status)
