"""Runs the examples in README.md and docs/, on small files with the names that they use."""

import gzip
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]
BUILD = Path.cwd()
TRIPS = "vendor,fare,tip\nA,10.5,2\nB,7,\nA,3.25,0\n"
LINEITEM = "shipdate,returnflag,linestatus,extendedprice,discount\n1997-03-16,N,O,41743.85,0.04\n"
ACCESS_LOG = '::1 - - [10/Oct/2024:13:55:36 +0200] "GET / HTTP/1.1" 200 5 "-" "curl"\n'
FILES = {
    **dict.fromkeys(["trips.csv", "trips-1.csv", "orders.csv", "huge.csv"], TRIPS),
    **dict.fromkeys(["trips.csv.gz", "trips-1.csv.gz"], TRIPS),
    "lineitem.csv": LINEITEM,
    "access.log.gz": ACCESS_LOG,
}


def each_block(language):
    fenced = re.compile(rf"^```{language}\n(.*?)^```$", re.MULTILINE | re.DOTALL)
    blocks = [
        pytest.param(text, id=page.stem)
        for page in [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]
        if page.name != "recipes.md"  # tests/recipes has the servers for those
        for text in fenced.findall(page.read_text())
        if 'device="cuda"' not in text  # cuda_checks.py does these on a GPU
    ]
    assert blocks
    return pytest.mark.parametrize("text", blocks)


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        pack = gzip.compress if name.endswith(".gz") else bytes
        (tmp_path / name).write_bytes(pack(text.encode()))
    (tmp_path / "docs").symlink_to(TOP / "docs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(BUILD), prepend=os.pathsep)


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done


def run_beside_server(text):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        text = text.replace(":7400", f":{spare.getsockname()[1]}")
    serve, client = text.split(" &\n")
    with subprocess.Popen(serve.split(), stdout=subprocess.PIPE, text=True) as server:
        try:
            if not server.stdout.readline():
                pytest.skip("there is no libfabric")
            assert "order_id" in run("sh", "-ec", client).stdout
        finally:
            server.terminate()


@each_block("sh")
def test_shell(text):
    if " &\n" in text:
        run_beside_server(text)
    else:
        run("bash", "-eo", "pipefail", "-c", text)


@each_block("console")
def test_shell_with_its_output(text):
    command, output = text.split("\n", 1)
    assert run("sh", "-c", command.removeprefix("$ ")).stdout == output


@each_block("python")
def test_python(text):
    for module in re.findall(r"^import (?:csvjet\.)?(\w+)", text, re.MULTILINE):
        pytest.importorskip(module)
    if "polars" in text:
        pytest.importorskip("polars")
    Path("example.py").write_text(text)
    run(sys.executable, "example.py")


@each_block("c")
def test_c(text):
    head = "#include <csvjet.h>\n#include <stdio.h>\nint main(void) {\n"
    Path("example.c").write_text(head + text + "}\n")
    library = BUILD / ".libs"
    flags = [f"-I{TOP}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-lcsvjet"]
    run("cc", "-std=c11", "-Wall", "-Werror", "example.c", *flags)
    assert run("./a.out").stderr == ""
