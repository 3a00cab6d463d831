"""The files that `rumbo exercise` writes."""

import hashlib
import json
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path

import pytest
from click.testing import CliRunner

from rumbo import AndOr, Problem, game_tree, read_andor
from rumbo.cli.app import app
from rumbo.core.text import visible
from rumbo.exercises import exercise, exercises, save
from rumbo.spaces import read_graph
from tests.show.conftest import AWKWARD

NAMES = [*AWKWARD, r"\undefined{x}", "}{", "#1^^M~", "Łódź ð", "Москва", "[1cm]", "--- ''", "\x7f!"]


@pytest.fixture
def rumbo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split())


def awkward_exercises():
    children = {name: NAMES[3 * at + 1 : 3 * at + 4] for at, name in enumerate(NAMES)}
    options = {name: [(name, 1, parts)] for name, parts in children.items()}
    return [
        exercise("bfs", Problem(start=NAMES[0], goal=NAMES[-1], successors=children)),
        exercise("alphabeta", game_tree({name: at for at, name in enumerate(NAMES)})),
        exercise("aostar", AndOr(start=NAMES[0], options=options)),
    ]


def test_a_seed_gives_the_same_exercise_everywhere():
    """Teachers keep seeds, so a change to these digests needs a line in the changelog."""
    sources = {name: exercise(name, seed=7).source for name in ("bfs", "astar", "alphabeta", "sss", "aostar")}
    digests = {name: hashlib.sha256(source.encode()).hexdigest()[:8] for name, source in sources.items()}
    assert digests == {
        "bfs": "ac53f4f6",
        "astar": "142ceccf",
        "alphabeta": "73981bc1",
        "sss": "73981bc1",
        "aostar": "add41bd2",
    }


def test_a_student_keeps_an_exercise_when_the_class_changes():
    before = exercises("astar", students=["Ana", "Bo", "Cy"], seed=1)
    after = exercises("astar", students=["Cy", "Di", "Ana"], seed=1)
    assert [after[2].source, after[0].source] == [before[0].source, before[2].source]
    assert len({sheet.source for sheet in before + after}) == 4


@pytest.mark.parametrize("ending", ["html", "tex"])
def test_the_question_gives_nothing_away(rumbo, ending):
    assert rumbo(f"exercise astar --seed 31337 -o q.{ending} --key k.{ending}").exit_code == 0
    question, key = (Path(f"{name}.{ending}").read_text(encoding="utf-8") for name in "qk")
    sheet = exercise("astar", seed=31337)
    for secret in ("Answer key", "31337", sheet.steps.rows[1][2][0], "expanded"):
        assert (secret in question, secret in key) == (False, True)
    assert len(re.findall(r"h = \d+", question.partition("is left")[2])) == 8


def test_a_class_gets_its_questions_first_and_a_file_each(rumbo, tmp_path):
    Path("class.txt").write_text("Ana María\n\n../Bo\n", encoding="utf-8")
    done = rumbo("exercise sss --seed 2 --students class.txt -o all.html -o own.tree -o {student}.tex")
    assert done.exit_code == 0, done.output
    files = ["Ana-María.tex", "Bo.tex", "all.html", "class.txt", "own-Ana-María.tree", "own-Bo.tree"]
    assert sorted(file.name for file in tmp_path.iterdir()) == files
    page = Path("all.html").read_text(encoding="utf-8")
    assert re.findall('<section class="(.*)">', page) == ["question", "question", "key", "key"]
    value = json.loads(rumbo("solve own-Bo.tree -s sss --json").stdout)["value"]
    assert re.findall(r"root:</b> (\d+)", page)[1] == str(value)


def test_a_search_of_no_steps_has_a_key_too(rumbo):
    assert rumbo("exercise bidirectional towns --goal I -o a.tex -o a.html").exit_code == 0
    assert "<b>Cost:</b> 0" in Path("a.html").read_text(encoding="utf-8")


def test_without_a_seed_the_command_says_which_it_drew(rumbo):
    seed = int(re.search(r"seed (\d+)", rumbo("exercise bfs -o own.toml").stdout)[1])
    assert Path("own.toml").read_text() == exercise("bfs", seed=seed).source


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ("astra -o a.html", "did you mean astar"),
        ("astar -o a.html -o a.pdf", "must end in .html, .tex, or .toml"),
        ("minimax -o a.toml", ".tree for the exercise's own file"),
        ("astar -o a.html --key a.html", "written twice"),
        ("astar -o a.html --key a.toml", "key's name"),
        ("astar -o a.html -o no/a.tex", "no such folder"),
        ("astar -o a.html --students 0", "1 to 1,000 students"),
        ("astar -o a.html --students absent.txt", "absent.txt"),
        ("astar -o a.html --start S", "--start does not apply"),
        ("ucs own.toml -o a.html -o ./own.toml", "would replace own.toml"),
        ("minimax nim -o a.html", "written-out tree"),
    ],
)
def test_bad_input_writes_nothing(rumbo, tmp_path, arguments, why):
    own = 'start = "A"\ngoal = "B"\nedges = [["A", "B", 3]]\n'
    Path("own.toml").write_text(own)
    done = rumbo(f"exercise {arguments} --seed 1")
    assert (done.exit_code, why in done.stderr) == (2, True), done.output
    assert [file.read_text() for file in tmp_path.iterdir()] == [own]


def test_awkward_names_stay_text_in_html_and_in_own_files(tmp_path):
    sheets = awkward_exercises()
    for sheet in sheets:
        save(sheet, tmp_path / "a.html", tmp_path / f"{sheet.title[:2]}{sheet.ending}")
        page = (tmp_path / "a.html").read_text(encoding="utf-8")
        assert "<script" not in page
        drawn = unescape(" ".join(re.findall("<text[^>]*>([^<]*)", page.partition("Answer key")[0])))
        assert [name for name in NAMES if visible(name) not in drawn] == []
    assert set(read_graph(tmp_path / "Br.toml").nodes) == set(NAMES)
    assert game_tree(sheets[1].source).moves(0) == NAMES
    assert set(read_andor(tmp_path / "AO.toml").options) == set(NAMES)


def test_latex_compiles_with_awkward_names(tmp_path):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext on PATH")
    if subprocess.run(["kpsewhich", "tikz.sty", "lmodern.sty"], capture_output=True).returncode:
        pytest.skip("needs TikZ and Latin Modern")
    fresh = [exercises(name, students=[r"\bye & 50%"])[0] for name in ("astar", "ids", "scout", "aostar")]
    save([*awkward_exercises(), *fresh], tmp_path / "all.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    text = subprocess.run(
        ["pdftotext", "-raw", "all.pdf", "-"], cwd=tmp_path, capture_output=True
    ).stdout.decode()
    for name in (
        "</script>",
        "50%_x",
        r"\undefined{x}",
        "}{",
        "$x$ $title",
        "[1cm]",
        "[U+65E5]",
        r"\bye & 50%",
    ):
        assert name.replace(" ", "") in text.replace(" ", "")
    assert r"\\undefined" not in text
    assert text.count("Answer key") == 7
