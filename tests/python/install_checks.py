"""Installs the last commit as users do. Each test compiles the library, so `make check` leaves
them to CI. CSVJET_PYTHONS may list more interpreters, separated by colons, to try the wheel in:

    python3 -m pytest --noconftest tests/python/install_checks.py
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]
PYTHONS = [sys.executable, *filter(None, os.environ.get("CSVJET_PYTHONS", "").split(":"))]
USE = """
import csvjet, importlib.metadata, importlib.resources, io
assert importlib.metadata.version("csvjet") == csvjet.__version__
assert all("extra ==" in needed for needed in importlib.metadata.requires("csvjet"))
assert importlib.resources.files("csvjet").joinpath("py.typed").is_file()
print(csvjet.read_csv(["data.csv", io.StringIO("a,b\\n3,4\\n")]).to_pydict())
"""


def run(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def check_install(python, requirement, folder):
    run(python, "-m", "venv", "venv", folder=folder)
    run("venv/bin/pip", "install", "--no-index", requirement, folder=folder)
    (folder / "data.csv").write_text("a,b\n1,2\n")
    assert run("venv/bin/python", "-c", USE, folder=folder) == "{'a': [1, 3], 'b': [2, 4]}\n"
    assert run("venv/bin/csvjet", "convert", "data.csv", folder=folder) == "a,b\n1,2\n"
    run("venv/bin/csvjet", "convert", "data.csv", "-o", "data.csv.zst", folder=folder)
    assert run("venv/bin/csvjet", "convert", "data.csv.zst", folder=folder) == "a,b\n1,2\n"
    for binary in folder.glob("venv/lib/*/*/csvjet/*.so"):
        needed = run("ldd", binary, folder=folder)
        assert not any(name in needed for name in ("OpenCL", "libcsvjet", "fabric", "not found"))
    run("venv/bin/pip", "uninstall", "-y", "csvjet", folder=folder)
    assert not (folder / "venv/bin/csvjet").exists()


def test_from_a_git_url(tmp_path):
    commit = run("git", "rev-parse", "HEAD", folder=TOP).strip()
    check_install(PYTHONS[-1], f"git+file://{TOP}@{commit}", tmp_path)


@pytest.fixture(scope="module")
def source_archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    code = f"import backend; backend.build_sdist({str(folder)!r})"
    run(sys.executable, "-B", "-c", code, folder=TOP / "src/python")
    return next(folder.glob("*.tar.gz"))


def test_from_the_source_archive(source_archive, tmp_path):
    check_install(sys.executable, source_archive, tmp_path)


@pytest.fixture(scope="module")
def wheel(source_archive, tmp_path_factory):
    """One for other machines, made as the manual says."""
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-index", source_archive, folder=folder)
    run("auditwheel", "repair", *folder.glob("*.whl"), folder=folder)
    return next(folder.glob("wheelhouse/*.whl"))


def test_the_wheel_is_small_and_portable(wheel, tmp_path):
    assert wheel.stat().st_size < 10_000_000
    verdict = " ".join(run("auditwheel", "show", wheel, folder=tmp_path).split())
    assert 'is consistent with the following platform tag: "manylinux_' in verdict


@pytest.mark.parametrize("python", PYTHONS)
def test_from_the_wheel(python, wheel, tmp_path):
    check_install(python, wheel, tmp_path)


def test_an_editable_install_follows_the_checkout(tmp_path):
    run("git", "clone", "--quiet", TOP, "checkout", folder=tmp_path)
    run(sys.executable, "-m", "venv", "venv", folder=tmp_path)
    run("venv/bin/pip", "install", "--no-index", "-e", "checkout", folder=tmp_path)
    with (tmp_path / "checkout/src/python/csvjet/__init__.py").open("a") as source:
        source.write("print('edited')\n")
    (tmp_path / "data.csv").write_text("a,b\n1,2\n")
    output = run("venv/bin/python", "-c", USE, folder=tmp_path)
    assert output == "edited\n{'a': [1, 3], 'b': [2, 4]}\n"
    assert run("venv/bin/csvjet", "convert", "data.csv", folder=tmp_path) == "a,b\n1,2\n"
