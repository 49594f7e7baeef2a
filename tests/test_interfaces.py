"""The command line and the HTTP API."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from benchmarks.harness import REPOSITORY
from ressdenet.cli import main


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url, verbose=False, analytics_enabled=False)


def test_the_command_prints_the_librarys_answer(models, gallery, capsys):
    file = str(gallery / "cifar10-01.png")
    options = (
        "--model cifar10 --missing-rate 0.5 --noise 0.1 --trajectories 9 --seed 3 --no-repair --crop 0 0 0.5 1 --json"
    )
    assert main(["predict", file, *options.split()]) == 0
    expected = models["cifar10"].predict(file, 0.5, 0.1, repair=False, trajectories=9, seed=3, crop=(0, 0, 0.5, 1))
    assert json.loads(capsys.readouterr().out) == {"file": file, **expected.to_dict()}


def test_the_command_reports_a_bad_file_and_does_the_rest(seven, capsys):
    assert main(["predict", "nowhere.png", str(seven)]) == 1
    printed = capsys.readouterr()
    assert printed.out.startswith(f"{seven}: 7 (")
    assert printed.err == "ressdenet: nowhere.png: The file cannot be read: No such file or directory.\n"


def test_the_command_refuses_a_bad_setting_once(seven, capsys):
    assert main(["predict", str(seven), str(seven), "--missing-rate", "70"]) == 1
    assert capsys.readouterr() == ("", "ressdenet: The missing rate must be a number from 0 to 1, not 70.0.\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows any bytes in a name")
def test_the_command_prints_any_file_name_in_any_encoding(seven, tmp_path):
    files = [shutil.copy(seven, tmp_path / name) for name in ("七 ✍.PNG", os.fsdecode(b"caf\xe9"))]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-m", "ressdenet", "predict", *files], env=environment)
    assert printed.count(b": 7 (") == 2


def test_the_library_never_imports_the_page(seven):
    script = f"""
import pkgutil, sys, importlib, ressdenet
for module in pkgutil.walk_packages(ressdenet.__path__, "ressdenet."):
    if module.name != "ressdenet.__main__":
        importlib.import_module(module.name)
ressdenet.load("mnist").predict({str(seven)!r})
print(sorted({{"app", "gradio", "plotly"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_the_api_returns_the_commands_json(client, seven, capsys):
    main(["predict", str(seven), "--missing-rate", "0.9", "--json"])
    expected = json.loads(capsys.readouterr().out) | {"file": seven.name}
    answer = client.predict(image=handle_file(seven), model="mnist", missing_rate=0.9, api_name="/predict")
    assert answer.pop("probabilities") == pytest.approx(expected.pop("probabilities"), abs=1e-4)
    assert answer == pytest.approx(expected, abs=1e-4)


def test_the_api_takes_every_setting(client, mnist, seven):
    mask = [[row < 14] * 28 for row in range(28)]
    options = {"noise": 0.1, "mask": mask, "repair": False, "trajectories": 5, "seed": 3, "crop": [0, 0, 1, 0.9]}
    options |= {"diffusion": 4, "solver_steps": 2}
    answer = client.predict(handle_file(seven), missing_rate=0.2, **options, api_name="/predict")
    expected = mnist.predict(seven, 0.2, **options).to_dict()
    assert answer["probabilities"] == pytest.approx(expected["probabilities"], abs=1e-4)


@pytest.mark.parametrize("name", ["七.PNG", "🐱", "no extension", "wrong.txt", "a b#c%20?.png", "<b>.png"])
def test_the_api_reads_a_file_of_any_name(client, seven, tmp_path, name):
    answer = client.predict(handle_file(shutil.copy(seven, tmp_path / name)), api_name="/predict")
    assert (answer["label"], answer["verdict"]) == ("7", "confident")


def test_predict_is_the_only_endpoint_and_has_defaults(client, seven):
    assert list(client.view_api(return_format="dict")["named_endpoints"]) == ["/predict"]
    answer = client.predict(handle_file(seven), api_name="/predict")
    assert (answer["label"], answer["verdict"], answer["missing_rate"]) == ("7", "confident", 0)


@pytest.mark.parametrize(
    ("model", "rate", "cause"), [("checkpoints/mnist.safetensors", 0, "must be one of"), ("mnist", 70, "missing rate")]
)
def test_the_api_refuses_bad_settings(client, seven, model, rate, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(handle_file(seven), model, rate, api_name="/predict")


def test_every_import_that_the_docs_show_works():
    pages = [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    imports = re.findall(r"^from ressdenet\S* import .+", text, re.MULTILINE)
    names = re.findall(r"`(ressdenet(?:\.\w+)+)[`(]", text)
    assert imports
    assert "ressdenet.model.ARCHITECTURES" in names
    subprocess.run([sys.executable, "-c", "\n".join(["import ressdenet", *names, *imports])], check=True)


def test_the_api_never_reads_a_mask_from_the_servers_disk(client, seven):
    with pytest.raises(AppError, match="list of rows"):
        client.predict(handle_file(seven), mask=str(seven), api_name="/predict")
