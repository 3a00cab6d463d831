"""`rumbo field`."""

import math
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from rumbo.cli import grid_queries
from rumbo.cli.declare import Option
from rumbo.cli.options import Compile, Json, Target
from rumbo.cli.output import EXIT_STATUS, say, say_json, tell, without_font_warnings
from rumbo.cli.readers import grid as grid_files
from rumbo.cli.streets.writing import check_output
from rumbo.cli.targets import UNIT_OPTIONS, kind_of_target, module_of
from rumbo.core.errors import FormatError, ProblemError
from rumbo.core.system.files import replace_file
from rumbo.core.text import number

if TYPE_CHECKING:
    from rumbo.spaces.grid.field import Field

_ARRAYS, _PICTURES = (".npy", ".npz", ".csv"), (".svg", ".png", ".pdf")


def command(
    target: Target,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The costs (.npy, .csv), the costs and the next cells (.npz), or a picture (.svg, .png, .pdf).",
        ),
    ] = None,
    json: Json = False,
    compile: Compile = None,
) -> int:
    """Find the cost and the next step from every cell of a grid to the nearest --goal.

    \b
    rumbo field maze.txt
    rumbo field arena.map --goal 40,45 --goal 3,3 -o costs.npy
    rumbo field arena.map --goal 40,45 --start 11,1 -o field.png
    """
    check_output(output, _ARRAYS + _PICTURES, target.name)
    if module_of(target) is not None or kind_of_target(target) != "grid":
        raise ProblemError(
            f"a field needs a grid, and {target.name} is not read as one; the ending .grid settles it"
        )
    for name in UNIT_OPTIONS:
        if name != "size" and getattr(target, name) is not None:
            raise ProblemError(f"--{name.replace('_', '-')} does not apply to a field")
    grid = grid_files.read(Path(target.name), target)
    (tell if json else say)(grid_files.note(Path(target.name), grid))
    if target.goal is None and not grid.goals:
        raise ProblemError(f"give --goal as {grid_queries.cell_form(grid)}: the grid marks none")
    if output is not None and output.suffix.lower() == ".csv" and len(grid.shape) == 3:
        raise ProblemError("a .csv file cannot hold a volume: write .npy or .npz")
    goals = None if target.goal is None else grid_queries.cells(grid, target.goal)
    start = None if target.start is None else grid_queries.cell(grid, target.start)
    field = grid.field(goals, **grid_queries.unit_options(target), compile=compile)
    path = None if start is None else field.path(start)
    if json:
        say_json(_as_data(field, path))
    else:
        say("\n".join(_report(field, start, path)))
    if output is not None:
        _write(field, start, output)
        (tell if json else say)(f"wrote {output}")
    return EXIT_STATUS["unsolvable" if start is not None and path is None else "solved"]


def _report(field: "Field", start: Any, path: list[Any] | None) -> list[str]:
    from rumbo.spaces.grid.sketch import sketch_field

    costs = field.costs[field.costs < math.inf]
    lines = [
        f"{len(costs):,} of the {field.cells.open_count:,} open cells reach a goal, "
        f"at a cost of up to {number(float(costs.max()))}",
        *sketch_field(field),
    ]
    if path is not None:
        lines.append(f"{start} reaches {path[-1]} at a cost of {number(field.cost(start))}")
    elif start is not None:
        lines.append(f"{start} reaches no goal")
    return lines


def _as_data(field: "Field", path: list[Any] | None) -> dict[str, Any]:
    import numpy as np

    costs = np.ma.masked_invalid(field.costs).tolist()  # with None where no goal is reached
    return {"goals": field.goals, "costs": costs, "next_cells": field.next_cells.tolist(), "path": path}


def _write(field: "Field", start: Any, output: Path) -> None:
    import numpy as np

    form, content = output.suffix.lower(), BytesIO()
    if form in _PICTURES:
        from rumbo.show.pictures.diagram import Picture
        from rumbo.show.pictures.fields import field_diagram
        from rumbo.show.saving import save

        with without_font_warnings():
            save(Picture(field_diagram(field, start)), output)
        return
    if form == ".npy":
        np.save(content, field.costs)
    elif form == ".npz":
        np.savez(content, costs=field.costs, next_cells=field.next_cells)
    else:
        np.savetxt(content, field.costs, "%.17g", ",")
    try:
        replace_file(output.resolve(), content.getbuffer())
    except OSError as error:
        raise FormatError(f"cannot be written: {error.strerror}", output) from None
