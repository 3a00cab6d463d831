"""Questions and keys as one LaTeX document, which pdfLaTeX, XeLaTeX and LuaLaTeX all typeset."""

from collections.abc import Sequence
from unicodedata import category, normalize

from rumbo.exercises.writing import layout
from rumbo.exercises.writing.tikz import tikz
from rumbo.show import escape
from rumbo.show.pictures.diagram import Diagram

_WIDTH, _HEIGHTS = 495, {"question": 450, "key": 565}  # points that a picture may take
_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[a4paper,margin=17mm]{geometry}
\usepackage{iftex,array,longtable,tikz}
% \standin{code}{letter}{text} prints the text for a letter that the font lacks.
% For other scripts than Latin, use LuaLaTeX or XeLaTeX, and name a font that has them in \setmainfont.
\newcommand\missing[1]{\hspace{0pt}{\scriptsize[U+#1]}}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  \newcommand\standin[3]{\ifcsname u8:\detokenize{#2}\endcsname\else\DeclareUnicodeCharacter{#1}{#3}\fi}
\else
  \usepackage{fontspec}
  \IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}[Scale=0.9]}{}
  \newcommand\standin[3]{\AtBeginDocument{\normalfont\iffontchar\font"#1 \else
    \catcode"#1=\active\begingroup\lccode`\~="#1 \lowercase{\endgroup\def~}{#3}\fi}}
\fi
\pagestyle{empty}
\setlength\parindent{0pt}
\setlength\parskip{5pt}
\setlength\extrarowheight{2pt}
\setlength\emergencystretch{3em}
\newcolumntype{S}[1]{>{\raggedright\arraybackslash}p{\dimexpr#1\linewidth-2\tabcolsep-2\arrayrulewidth}}
\newenvironment{rules}{\begin{enumerate}\setlength\itemsep{0pt}\setlength\parskip{1pt}}{\end{enumerate}}
% \fitted{width}{text} squeezes a text of a picture that is wider than its place.
\newcommand\fitted[2]{\sbox0{#2}\ifdim\wd0>#1pt \resizebox{#1pt}{\height}{\usebox0}\else\usebox0\fi}
\newcommand\blank{\rule{0pt}{16pt}\rule[-2pt]{65mm}{0.4pt}}
"""


def document(title: str, parts: Sequence[layout.Part]) -> str:
    pages = ("\n\n".join(_block(block, part.kind) for block in part.blocks) for part in parts)
    body = normalize("NFC", "\n\n\\clearpage\n".join(pages))
    stand_ins = "".join(_stand_in(letter) for letter in sorted(set(body)) if not letter.isascii())
    return f"{_PREAMBLE}{stand_ins}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _stand_in(letter: str) -> str:
    """A name in any script must neither stop the typesetting nor vanish from the sheet."""
    code = f"{ord(letter):04X}"
    is_invisible = category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f"
    text = "" if is_invisible else f"\\missing{{{code}}}"
    return f"\\standin{{{code}}}{{{letter}}}{{{text}}}\n"


def _block(block: layout.Block, kind: str) -> str:
    match block:
        case layout.Heading(title, aside):
            name = escape.latex(aside) or r"Name: \blank"
            return rf"{{\Large\bfseries {escape.latex(title)}}}\hfill {name}"
        case layout.Rules(items):
            lines = "".join(f"\\item {escape.latex(item)}\n" for item in items)
            return f"\\begin{{rules}}\n{lines}\\end{{rules}}"
        case layout.Answer(asked, text):
            return rf"\textbf{{{escape.latex(asked)}:}} " + (escape.latex(text) or r"\blank")
        case layout.Grid():
            return _table(block)
        case Diagram():
            return f"\\begin{{center}}\n{tikz(block, _WIDTH, _HEIGHTS[kind])}\n\\end{{center}}"
    return escape.latex(block)


def _table(grid: layout.Grid) -> str:
    columns = "|".join(f"S{{{share:.3f}}}" for share in grid.shares)
    head = " & ".join(rf"\textbf{{{escape.latex(header)}}}" for header in grid.headers)
    end = rf" \\[{20 * grid.lines_to_fill - 12}pt] \hline" if grid.lines_to_fill else r" \\ \hline"
    rows = (" & ".join(map(escape.latex, row)) + end for row in grid.rows)
    return "\n".join(
        [
            rf"\begin{{longtable}}{{|{columns}|}}",
            rf"\hline {head} \\ \hline\endhead",
            *rows,
            r"\end{longtable}",
        ]
    )
