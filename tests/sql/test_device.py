"""Queries on an OpenCL device, beside the CPU's answers.

Each statement costs a build or two, so only one runs unless CSVJET_LARGE=yes.
"""

import os

import pytest

import csvjet

pytest.importorskip("pyarrow")

from answers import rows_of
from device_cases import CASES, check, device_counts, run

IS_THOROUGH = os.environ.get("CSVJET_LARGE") == "yes"
thorough = pytest.mark.only_if(IS_THOROUGH)


@pytest.fixture(scope="module", autouse=True)
def needs_opencl():
    wanted = os.environ.get("CSVJET_OPENCL")
    if wanted == "no":
        pytest.skip("OpenCL is not in use")
    try:
        csvjet.read_csv(b"a\n1\n", backend="opencl")
    except (csvjet.UsageError, csvjet.DeviceError):
        if wanted == "yes":
            raise
        pytest.skip("there is no OpenCL device")


@pytest.mark.parametrize("name", CASES if IS_THOROUGH else ["join into groups"])
def test_the_device_agrees_with_the_cpu(name):
    check(name)


@thorough
def test_groups_cross_once_for_each_lane():
    result = run(CASES["many groups"].sql, backend="opencl", threads=2, chunk_size="50K")
    _, _, rows, groups = device_counts(result)
    assert rows == 0 and result.num_rows <= groups <= 2 * result.num_rows


@thorough
def test_held_rows_cross_only_if_they_can_match():
    _, _, rows, _ = device_counts(run(CASES["held rows"].sql, backend="opencl", chunk_size="50K"))
    assert 0 < rows < 20_000


@thorough
@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("select sum(cast(n as smallint)) from big", "`cast.n as smallint.`: a value does not"),
        ("select n, (select t.s from small t where t.k = b.k) from big b", "more than one row"),
    ],
)
def test_the_host_finds_a_row_that_fails(sql, message):
    with pytest.raises(csvjet.DataError, match=message):
        run(sql, backend="opencl", chunk_size="50K")


@thorough
def test_a_large_table_whose_matches_all_come_back_is_probed_by_the_host():
    notes = b"k,note\n" + b"".join(b"%d,%s\n" % (k, b"x" * 10_000) for k in range(4000))
    links = b"k,j\n" + b"".join(b"%d,%d\n" % (k, 2 * k) for k in range(20_000))
    tables = {"notes": notes, "links": links, "many": b"j\n" + b"6\n7\n" * 200_000}
    sql = (
        "select count(*), sum(length(note)) from many join links on many.j = links.j"
        " join notes on notes.k = links.k where note > 'a'"
    )
    result = csvjet.query(sql, tables=tables, backend="opencl", stats=True)
    assert rows_of(result.to_arrow()) == [(200_000, 2_000_000_000)]
    assert "left to the CPU: probes of large tables" in result.report.stats
