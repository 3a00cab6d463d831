from pathlib import Path

import nbformat
from nbclient import NotebookClient


def test_the_lectures_notebook_runs_and_everything_shows_itself(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "docs" / "lectures.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    # A display method that fails does not stop a notebook: it leaves an error, and plain text.
    assert not [output for output in outputs if output.output_type == "error"]
    values = [output.data for output in outputs if output.output_type == "execute_result"]
    assert len(values) == 10
    assert all(value.keys() & {"text/html", "image/svg+xml"} for value in values)
    printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
    assert "dfs [53, 47, 41]" in printed
    assert "(I) (A D) (B D D) (C E D D) (E D D) (D F D D) (F D D) (M D D)" in printed
