"""Builds the docs as a site. From the root of a clone:

    sphinx-build -W -c docs/site . build/site

The pages are the Markdown files as they stand, with the README first, so their links also work in the repository.
"""

import shutil
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]

# The sidebar. A page under docs/ that is not named here is listed under "More".
SECTIONS = {
    "Start": "tutorial porting migrating",
    "Paths": "paths strategies questions heuristics analysis",
    "Maps and files": "graphs streets grids units files",
    "Games and plans": "games monte-carlo andor planning",
    "Teaching": "pictures exercises lectures",
    "Speed": "compiling side-effects arrays parallel benchmarks",
    "Reference": "reference site/library site/commands limits rumbo-format",
    "More": "",
    "The project": "architecture ../CONTRIBUTING ../CHANGELOG",
}

# Members of public classes that are there for the rest of Rumbo to call, and are left out of the reference.
INNER_MEMBERS = """
    account advance answer_at_once aspect begin check cost_width default_strategy describe expanded family floor_of
    for_playouts has_checkable_heuristic has_reached_fixed_count is_listed is_minimax keep_old_data longest loop
    number numbers pause pictures position prepared_for procedure put_back refutation rehearse rulebook sharper
    shortcut shortcut_within sketch space strategy_for street_map takes_negative_costs trial uses_dominance
    with_bounds with_heuristic with_start write_back
""".split()  # noqa: SIM905

project = "Rumbo"
release = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_click"]
root_doc = "README"
include_patterns = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "docs/**"]
exclude_patterns = [".*", "build"]

myst_heading_anchors = 4  # Headings get the anchors that GitHub gives them, and links to them are checked.
smartquotes = False  # It would turn the two hyphens of an option into a dash.
default_role = "code"  # Docstrings put code between single backticks, as Markdown does.
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # They would bury the signatures, and an editor shows them.
napoleon_custom_sections = [("Options", "params_style")]
napoleon_use_ivar = True
maximum_signature_line_length = 90
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"Rumbo {release}"
html_show_copyright = False
html_copy_source = False


def add_sidebar(app, name, source):
    """Sphinx takes the sidebar from lists in the first page. They are added here, to keep the README plain."""
    if name != root_doc:
        return
    sections = {caption: pages.split() for caption, pages in SECTIONS.items()}
    named = {page for pages in sections.values() for page in pages}
    sections["More"] = sorted({path.stem for path in (ROOT / "docs").glob("*.md")} - named)
    for caption, pages in sections.items():
        if pages:
            entries = "".join(f"docs/{page}\n" for page in pages)
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```\n"


def skip_inner_member(app, what, name, member, is_skipped, options):
    return True if what == "class" and name in INNER_MEMBERS else None


def add_index(app, error):
    """A web server looks for index.html."""
    if error is None and app.builder.name == "html":
        shutil.copyfile(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app):
    app.connect("source-read", add_sidebar)
    app.connect("autodoc-skip-member", skip_inner_member)
    app.connect("build-finished", add_index)
