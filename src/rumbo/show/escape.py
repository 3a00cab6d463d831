"""Users' text made safe for each medium: it stays text, and its control characters are shown escaped."""

import re
from html import escape as _entities

from rumbo.core.text import visible

terminal = visible

# The last three alternatives would begin a link.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#]|@|:(?=//)|(?<=www)\.", re.IGNORECASE)
_LATEX = str.maketrans(
    {
        **{letter: "\\" + letter for letter in "#$%&_{}"},
        **{letter: "{" + letter + "}" for letter in "[]*"},  # which a line break would take as its argument
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "…": r"\dots{}",
        **{"→": r"$\to$", "×": r"$\times$", "−": "$-$", "∞": r"$\infty$", "≤": r"$\le$", "≥": r"$\ge$"},
        **{"α": r"$\alpha$", "β": r"$\beta$", "·": r"$\cdot$", "\xa0": "~"},
        # pdfLaTeX knows no other spaces by their code.
        **dict.fromkeys("\u2000\u2001\u2002\u2003\u2004\u2005\u2007\u2008\u3000", "\\ "),
        **dict.fromkeys("\u2006\u2009\u200a\u202f\u205f", r"\,"),
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?")


def html(text: str) -> str:
    """Escape text for the content or a quoted attribute of an HTML or SVG element."""
    return _entities(visible(text))


def markdown(text: str) -> str:
    """Escape text for a cell of a Markdown table, or for the middle of a line."""
    return _MARKDOWN.sub(r"\\\g<0>", visible(text))


def latex(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", visible(text).translate(_LATEX))


def spreadsheet(text: str) -> str:
    """Escape text for a CSV field. An apostrophe goes before what a spreadsheet would take for a formula."""
    text = visible(text)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return "'" + text if is_formula else text


def graphviz(text: str) -> str:
    """Escape text for an HTML-like label, where Graphviz also gives a backslash a meaning."""
    return html(text).replace("\\", "\\\\").replace("]", "&#93;")
