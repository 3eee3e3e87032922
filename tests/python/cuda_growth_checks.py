"""Whole CUDA columns grow by a forecast, from text that a pump uploads. These loads prove the
forecast wrong, and put every kind of record across the pump's segments. They run as cuda_checks.py
does."""

import gzip
import random

import pytest
from cuda_checks import assert_same_as_on_the_host, random_rows

pytestmark = pytest.mark.filterwarnings("ignore::csvjet.Notice")
PUMPED = {"threads": 6, "chunk_size": 3000}


def rows_of(count, width, start=0):
    return b"".join(b"%d,%s\n" % (row, b"x" * width) for row in range(start, start + count))


@pytest.mark.parametrize(
    "body",
    [
        rows_of(40, 400) + rows_of(6000, 1),
        rows_of(3000, 1) + rows_of(300, 400),
        rows_of(3000, 0) + rows_of(1, 20_000) + rows_of(3000, 0),
    ],
    ids=["rows get shorter", "rows get longer", "one record spans the ring"],
)
def test_a_wrong_forecast_costs_only_a_copy(body):
    assert_same_as_on_the_host(b"n,text\n" + body, **PUMPED)


@pytest.mark.parametrize("last", [b"", b"9,z", b"9," + b"z" * 9000, b"9," + b"z" * 9000 + b"\r"])
def test_records_and_gaps_of_several_segments(last):
    """The device gathers up to eight segments. The host then reads from text that is given up."""
    widths = [2990, 7000, 23_990, 24_010, 5, 40_000, 6000]
    body = b"".join(rows_of(2, width) + rows_of(50, 3) for width in widths)
    assert_same_as_on_the_host(b"n,text\n" + body + b"\n" * 30_000 + body + last, **PUMPED)


def test_an_input_of_unknown_size():
    assert_same_as_on_the_host(gzip.compress(b"n,text\n" + rows_of(5000, 9)), **PUMPED)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r", b"\n\n"])
def test_any_line_end_may_meet_a_segment_end(line_end):
    pick = random.Random(1)
    rows = [b'%d,"a\n""%s"' % (row, "é".encode() * pick.randrange(9)) for row in range(900)]
    assert_same_as_on_the_host(line_end.join([b"n,text", *rows]), threads=6, chunk_size=401)


def test_types_that_change_twice_along_the_file():
    parts = [rows_of(2000, 3), b"0.5,x\n", rows_of(2000, 3), b"late,x\n", rows_of(2000, 3)]
    table = assert_same_as_on_the_host(b"n,text\n" + b"".join(parts), **PUMPED)
    assert (table.types["n"], table.shape) == ("string", (6002, 2))


def test_a_late_type_in_text_that_a_lost_quote_swallowed():
    body = rows_of(2000, 3) + b'1,"lost\n' + rows_of(700, 3) + b"0.5,x\n" + rows_of(2000, 3)
    table = assert_same_as_on_the_host(b"n,text\n" + body, on_error="skip", quote='"', **PUMPED)
    assert table.types["n"] == "float64"


@pytest.mark.parametrize("options", [{}, {"limit": 1234}, {"where": "tiny > 0"}], ids=str)
def test_several_files_go_through_one_pump(tmp_path, options):
    for number, rows in enumerate([700, 0, 3, 900]):
        text, types = random_rows(rows)
        (tmp_path / f"{number}.csv").write_bytes(text)
    assert_same_as_on_the_host(tmp_path, types=types, **PUMPED, **options)
