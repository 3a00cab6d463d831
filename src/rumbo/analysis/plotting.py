"""A comparison as a chart: bars for one problem, lines across several."""

import io
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import FormatError, ProblemError, RumboError, brief
from rumbo.core.system.files import replace_file
from rumbo.core.text import visible

if TYPE_CHECKING:
    from rumbo.analysis.comparison import Comparison

_TITLES = {
    "generated": "nodes generated",
    "expanded": "nodes expanded",
    "peak_agenda": "peak agenda",
    "seconds": "seconds",
    "cost": "cost",
    "steps": "steps",
    "branching": "effective branching factor",
}
_LINEAR = ("cost", "steps", "branching")
_SUFFIXES = (".png", ".svg", ".pdf")
_MOST_TICKS = 25


def require_plottable(path: Any, figure: str) -> Any:
    """Raise whatever would stop the plot, before the searches are run. Gives matplotlib's Figure."""
    if figure not in _TITLES:
        raise ProblemError(f"a plot shows one of {', '.join(_TITLES)}; not {brief(figure)}")
    if path is not None and Path(path).suffix.lower() not in _SUFFIXES:
        raise FormatError(f"a plot's name must end in {', '.join(_SUFFIXES)}", path)
    if path is not None and not Path(path).parent.is_dir():
        raise FormatError("there is no such folder", Path(path).parent)
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise RumboError("a plot needs Rumbo's `plots` extra: pip install matplotlib") from None
    return Figure


def plot(comparison: "Comparison", path: Any, figure: str, heading: str) -> Any:
    chart = require_plottable(path, figure)(figsize=(8, 4.5), layout="constrained")
    axes, groups = chart.subplots(), list(comparison.groups)
    means = {
        _text(one.name): [
            math.nan if (mean := comparison.mean(figure, one, group)) is None else mean for group in groups
        ]
        for one in comparison.contenders
    }
    logarithmic = figure not in _LINEAR and any(mean > 0 for row in means.values() for mean in row)
    scale = "log" if logarithmic else "linear"
    if len(groups) == 1:
        names = [f"{name} (no figure)" if math.isnan(mean) else name for name, (mean,) in means.items()]
        axes.barh(range(len(means)), [mean for (mean,) in means.values()], tick_label=names)
        axes.set(xlabel=_TITLES[figure], xscale=scale, ylim=(len(means) - 0.5, -0.5))
    else:
        lines = [axes.plot(row, marker="o")[0] for row in means.values()]
        every = math.ceil(len(groups) / _MOST_TICKS)
        slant = 30 if max(map(len, groups)) > 4 else 0
        axes.set_xticks(range(0, len(groups), every), map(_text, groups[::every]), rotation=slant)
        axes.set(xlabel=_text(heading), ylabel=_TITLES[figure], yscale=scale)
        axes.legend(lines, means)
    axes.grid(alpha=0.3)
    axes.set_axisbelow(True)

    def encoded(form: str) -> bytes:
        data = io.BytesIO()
        chart.savefig(data, format=form)
        return data.getvalue()

    if path is None:
        chart._repr_png_ = lambda: encoded("png")  # Jupyter draws a bare Figure only once pyplot is loaded
        return chart
    try:
        replace_file(Path(path), encoded(Path(path).suffix[1:].lower()))
    except OSError as error:
        raise FormatError(error.strerror or "cannot be written", path) from None
    return chart


def _text(name: str) -> str:
    """Escape a name for matplotlib, which reads the text between dollar signs as a formula."""
    return visible(name).replace("$", r"\$")
