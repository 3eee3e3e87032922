"""TPC-H and random statements, against DuckDB."""

import pytest

import csvjet

duckdb = pytest.importorskip("duckdb")
pa = pytest.importorskip("pyarrow")

import against_duckdb
import tpch_suite as tpch
from answers import difference, rows_of

SCALE = "0.01"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not tpch.generator():
        pytest.skip("tpchgen-cli is not installed")
    return tpch.generate(tmp_path_factory.mktemp("tpch"), SCALE)


@pytest.fixture(scope="module", params=[False, True], ids=["inferred", "decimals"])
def has_decimals(request):
    return request.param


@pytest.fixture(scope="module")
def database(folder, has_decimals):
    connection = duckdb.connect(config={"threads": 1})
    for table in tpch.PREFIXES:
        source = tpch.duckdb_source(table, folder, has_decimals)
        connection.execute(f"create table {table} as from {source}")
    return connection


def check_query(number, folder, database, has_decimals, **options):
    sql = tpch.query(number, SCALE)
    # With the specification's values, Q11 and Q17 find next to nothing at this scale.
    sql = sql.replace("MED BOX", "JUMBO PKG").replace("* 0.01", "* 0.004")
    types = tpch.decimal_types(sql, folder) if has_decimals else None
    tables = tpch.paths_of(sql, folder)
    if options["backend"] == "opencl":  # each would cost a build, for a few rows
        for name in tables.keys() & {"nation", "region"}:
            tables[name] = csvjet.read_csv(tables[name], backend="cpu")
    table = csvjet.query(sql, tables=tables, types=types or None, **options)
    expected = database.execute(sql).fetchall()
    assert expected and expected != [(None,)]
    assert difference(rows_of(pa.table(table)), expected, is_ordered=True) is None
    return table


@pytest.mark.parametrize("number", tpch.NUMBERS)
def test_tpch(number, folder, database, has_decimals, backend):
    table = check_query(number, folder, database, has_decimals, backend=backend, stats=True)
    assert ("opencl 0" in table.report.stats) == (backend == "opencl")


@pytest.mark.parametrize("options", [{"memory_limit": 1}, {"fuse": False}], ids=str)
@pytest.mark.parametrize("number", [13, 16, 21])
def test_spilled_or_unfused(number, options, folder, database, has_decimals):
    check_query(number, folder, database, has_decimals, backend="cpu", **options)


def test_random_statements(backend):
    seeds = range(100 if backend == "cpu" else 4)
    assert next(against_duckdb.faults(seeds, backend), None) is None
