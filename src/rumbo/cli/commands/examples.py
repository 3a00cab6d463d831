"""`rumbo examples`."""

import ast
from typing import Annotated

from rumbo.cli.declare import Argument
from rumbo.cli.output import say
from rumbo.cli.targets import example_files, example_names
from rumbo.core.errors import ProblemError, brief
from rumbo.core.names import suggestion


def command(
    name: Annotated[str | None, Argument(help="Print this example's source, to copy and change.")] = None,
) -> int:
    """List the built-in examples, with what --start, --goal and --set can change in each.

    \b
    rumbo examples
    rumbo examples jugs > mine.py
    """
    names = example_names()
    if name is None:
        for one in names:
            tree = ast.parse(_source(one))
            builds = [
                node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == "build"
            ]
            parameters = ", ".join(argument.arg for build in builds for argument in build.args.args)
            summary = (ast.get_docstring(tree) or "").partition("\n")[0]
            if parameters:
                summary += f" [{parameters}]"
            say(f"{one:{max(map(len, names))}}  {summary}")
    elif name.replace("_", "-") in names:
        say(_source(name).rstrip())
    else:
        raise ProblemError(f"there is no example {brief(name)}{suggestion(name, names)}")
    return 0


def _source(name: str) -> str:
    return example_files()[name.replace("_", "-")].read_text(encoding="utf-8")
