"""The notebooks run from top to bottom."""

import socket

import nbformat
import pytest
from nbclient import NotebookClient

from benchmarks.harness import REPOSITORY

pytestmark = pytest.mark.slow


def read(name):
    return nbformat.read(REPOSITORY / "notebooks" / f"{name}.ipynb", 4)


def outputs_of(notebook, folder):
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def printed(outputs):
    return "".join(output.get("text", "") for output in outputs)


def test_the_tour_shows_its_three_verdicts_and_starts_the_page(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        monkeypatch.setenv("GRADIO_SERVER_PORT", port := str(probe.getsockname()[1]))
    tour = read("tour")
    tour.cells.append(nbformat.v4.new_code_cell("import httpx; print(httpx.get(address).status_code); page.kill()"))
    outputs = outputs_of(tour, tmp_path)
    shown = [output["data"] for output in outputs if "data" in output]
    for verdict, data in zip(("confident", "ambiguous", "unfamiliar"), shown, strict=False):
        assert (verdict in data["text/plain"], "image/png" in data) == (True, True)
    assert f"127.0.0.1:{port}" in shown[-1]["text/html"]
    assert printed(outputs).endswith("200\n")


@pytest.mark.parametrize(("name", "outcome"), [("homework", "Not done yet."), ("answers", "Right.")])
def test_the_homeworks_checks_pass_only_with_the_answers(tmp_path, name, outcome):
    assert printed(outputs_of(read(name), tmp_path)).splitlines().count(outcome) == 5


def test_the_answers_are_to_this_homework():
    for asked, answered in zip(read("homework").cells[1:], read("answers").cells[1:], strict=True):
        start = asked.source.removesuffix("*Your answer:*").removesuffix("    return None  # your code here")
        assert answered.source.startswith(start)
        assert (answered.source == asked.source) == (start == asked.source)
