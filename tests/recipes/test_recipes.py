"""Runs each block of docs/recipes.md, against real servers, and looks at what it made."""

import gzip
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]
BUILD = Path.cwd()
sys.path += [str(TOP / "tests/postgres"), str(TOP / "tests/web")]

from server import PROGRAMS, postgres
from servers import WEED, aws_variables, seaweedfs

PAGE = (TOP / "docs/recipes.md").read_text()
BLOCKS = re.findall(r"^## (.*?)$.*?^```(\w+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)
RECIPES = {title: (language, text) for title, language, text in BLOCKS}
ROWS = 60_000
# The fare is twice the miles, plus the tip.
TRIPS = "vendor,start,miles,tip,fare\n" + "".join(
    f"{'AB'[i % 2]},2025-03-{i % 28 + 1:02} 08:30,{i % 5},{i % 3 or ''},{2 * (i % 5) + i % 3}.0\n"
    for i in range(ROWS)
)


@pytest.fixture
def follow(tmp_path):
    """Runs a recipe with no variables but the given ones, so that it finds only our servers."""
    (tmp_path / "trips.csv").write_text(TRIPS)
    (tmp_path / "vendors.csv").write_text("code,name\nA,Acme\nB,Bolt\nC,Cab\n")
    kept = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    kept["PATH"] = f"{BUILD}{os.pathsep}{os.environ['PATH']}"

    def run(title, **variables):
        language, text = RECIPES[title]
        command = [sys.executable, "-c", text] if language == "python" else ["sh", "-ec", text]
        return subprocess.check_output(command, cwd=tmp_path, env=kept | variables, text=True)

    return run


def test_every_recipe_has_a_test():
    source = Path(__file__).read_text()
    assert set(re.findall(r'follow\("(.*?)"', source)) == set(RECIPES)


def test_from_pandas(follow):
    pytest.importorskip("pandas")
    assert re.search(r"A +150000\.0\nB +150000\.0", follow("From pandas"))


@pytest.mark.skipif(not WEED, reason="SeaweedFS (weed) is absent")
def test_s3_to_parquet(follow, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    (folder := tmp_path / "s3").mkdir()
    with seaweedfs(folder) as s3:
        for year in (2024, 2025, 2026):
            s3.put(f"data/trips/year={year}/part.csv.gz", gzip.compress(TRIPS.encode(), 1))
        follow("S3 to Parquet", **aws_variables(s3.port))
        table = parquet.read_table(io.BytesIO(s3.get("data/trips.parquet")))
    assert table["year"].to_pylist() == [2025] * ROWS + [2026] * ROWS


@pytest.mark.skipif(not PROGRAMS, reason="PostgreSQL is absent")
def test_into_postgresql(follow):
    with postgres() as server:
        for _ in range(2):
            follow("Into PostgreSQL", DATABASE_URL=server.url())
        found = server.run("select count(*), count(tip), sum(fare), max(start) from trips")
    assert found == b"60000|40000|300000|2025-03-28 08:30:00\n"


def test_into_a_training_loop(follow):
    pytest.importorskip("numpy")
    weights = follow("Into a training loop").strip("[]\n").split()
    assert list(map(float, weights)) == pytest.approx([2, 1], abs=0.05)


def test_a_join(follow, tmp_path):
    follow("A join")
    expected = "name,trips,fare\nAcme,30000,5.0\nBolt,30000,5.0\n"
    assert (tmp_path / "by-vendor.csv").read_text() == expected
