"""`rumbo estimate`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from rumbo.cli.declare import Option
from rumbo.cli.options import Json, Target
from rumbo.cli.output import say, say_json


def command(
    target: Target,
    depth: Annotated[int | None, Option(help="How deep to look; by default 30, or to the goal.")] = None,
    prune: Annotated[str, Option(help="The tree leaves out: cycles, or none.")] = "cycles",
    compile: Annotated[
        bool | None, Option("--compile/--no-compile", help="Measure the rate of machine code, or of Python.")
    ] = None,
    max_states: Annotated[int, Option(help="Count so many states, and extrapolate the rest.")] = 200_000,
    max_seconds: Annotated[float, Option(help="About the longest to count and sample.")] = 20,
    seed: Annotated[int, Option(help="For the sample.")] = 0,
    json: Json = False,
) -> int:
    """Show the top of the tree, foresee the time and memory at each depth, and advise a strategy.

    \b
    rumbo estimate tiles
    rumbo estimate puzzle.py --depth 50 --compile
    """
    from rumbo.analysis import estimate
    from rumbo.cli.studied import load_problem

    problem = load_problem(target, "estimate")
    with redirect_stdout(sys.stderr):
        forecast = estimate(
            problem,
            depth,
            prune=prune,
            compile=compile,
            max_states=max_states,
            max_seconds=max_seconds,
            seed=seed,
        )
    if json:
        say_json(forecast.to_dict())
    else:
        say(str(forecast))
    return 0
