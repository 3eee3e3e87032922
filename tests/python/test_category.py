"""The type `category`: against the same load as `string`, which pyarrow then encodes."""

import gzip
import os

import pytest

import csvjet

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")
samples = pytest.importorskip("category_samples")
assert_coded, typed_as, NAMES = samples.assert_coded, samples.typed_as, samples.NAMES

pytestmark = pytest.mark.filterwarnings("ignore::csvjet.Notice")
BACKENDS = ["cpu", "opencl"] if os.environ.get("CSVJET_OPENCL") == "yes" else ["cpu"]
TEXT = samples.sample(3000)
CATEGORIES, STRINGS = typed_as("category"), typed_as("string")


def check(source, names=NAMES, coded=None, **options):
    """A table and a stream, with `names` declared. `coded` are the categories in the result."""
    plain = csvjet.read_csv(source, types=typed_as("string", names), **options).to_arrow()
    for load in (csvjet.read_csv, csvjet.open_csv):
        found = pa.table(load(source, types=typed_as("category", names), **options))
        assert_coded(found, plain, names if coded is None else coded)
    return plain


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("threads", "chunk_size"), [(1, 1 << 20), (1, 9000), (3, 20000), (8, 4000)]
)
def test_codes_are_in_order_of_first_appearance(backend, threads, chunk_size):
    check(TEXT, backend=backend, threads=threads, chunk_size=chunk_size)


def test_dictionaries_that_outgrow_their_sparse_index():
    text = b"a\n" + b"".join(b"%x\n" % (row * row % 100_003) for row in range(150_000))
    check(text, ["a"], threads=4, chunk_size=30000)


def test_a_table_has_one_dictionary_and_a_stream_a_growing_one():
    table = csvjet.read_csv(TEXT, types=CATEGORIES, chunk_size=9000).to_arrow()
    assert {len(chunk.dictionary) for chunk in table["unique"].chunks} == {3000}
    assert len({chunk.dictionary.buffers()[2].address for chunk in table["unique"].chunks}) == 1
    rows = 0
    for batch in csvjet.open_csv(TEXT, types=CATEGORIES, chunk_size=9000, threads=4):
        rows += batch.num_rows
        assert len(pa.record_batch(batch)["unique"].dictionary) == rows


@pytest.mark.parametrize(
    "options",
    [
        {"limit": 0},
        *({"limit": 1234, "backend": backend} for backend in BACKENDS),
        {"where": "n % 7 = 3 and few <> 'red'"},
        {"where": "many like '%1'", "limit": 55},
        {"where": "n < 0"},
        {"sort_by": "many desc, n"},
        {"sort_by": "awkward, unique", "limit": 200},
        {"defaults": {"few": "green", "runs": "none"}},
    ],
    ids=str,
)
def test_only_the_rows_of_the_result_leave_entries(options):
    check(TEXT, threads=4, chunk_size=9000, **options)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("on_error", ["skip", "null"])
def test_bad_rows(backend, on_error):
    text = b"n,a\n" + b"1,kept\n2,too,many\n3,\xff\n4,other\n5\n" * 50
    plain = check(text, ["a"], backend=backend, on_error=on_error, chunk_size=100, delimiter=",")
    assert "other" in plain["a"].to_pylist()


def test_the_rows_before_an_error_have_only_their_own_entries():
    text = b"n,a\n1,x\n2,y\noops,z\n3,w\n"
    stream = iter(csvjet.open_csv(text, types={"n": "int8", "a": "category"}))
    assert pa.record_batch(next(stream))["a"].dictionary.to_pylist() == ["x", "y"]
    with pytest.raises(csvjet.DataError, match="oops"):
        next(stream)


@pytest.mark.parametrize("backend", BACKENDS)
def test_several_files_with_absent_columns(write, backend):
    paths = [
        write("k=one/a.csv", "n,a,b\n1,x,p\n2,,q\n"),
        write("k=two/b.csv.gz", gzip.compress(b"n\n3\n4\n")),
        write("k=one/c.csv", "n,b,a\n5,z,same\n"),
    ]
    options = {"backend": backend, "filename_column": "file"}
    check(paths, ["a", "b"], **options)
    check(paths, ["a", "b"], defaults={"a": "same", "b": "same"}, **options)
    check(paths[0].parents[1], ["a", "k"], **options)


def test_a_job_keeps_the_type(write):
    path = write("a.csv", "n,a\n1,007\n2,7\n")
    job = write("a.job", "types = a=category\n")
    table = csvjet.read_csv(path, job=job)
    assert table.types == {"n": "int64", "a": "category"}
    assert table.to_pydict()["a"] == ["007", "7"]
    assert "category" in repr(table) and "007" in repr(table)
    with pytest.raises(csvjet.UsageError, match="did you mean category"):
        csvjet.read_csv(path, types={"a": "categorical"})


@pytest.mark.parametrize(
    ("sql", "coded"),
    [
        (
            "select few, min(many) as least, count(*) from t group by few order by 1",
            ["few", "least"],
        ),
        ("select few as a, few as b, cast(few as varchar) as c, upper(few) from t", ["a", "b"]),
        ("select distinct runs from t where few in ('red', 'blue') order by runs", ["runs"]),
        ("select a.n, b.many from t a join t b on a.unique = b.unique order by a.n", ["many"]),
        ("select few from t union select runs from t order by 1", ["few"]),
        ("select coalesce(few, runs) as a, coalesce(few, 'none') as b from t", ["a"]),
    ],
)
def test_sql_takes_a_category_as_its_text(sql, coded):
    """Not on OpenCL, where each query costs a build. cuda_category_checks.py has two."""
    options = {"t": TEXT, "backend": "cpu", "chunk_size": 40000}
    found = csvjet.query(sql, types=CATEGORIES, **options).to_arrow()
    assert_coded(found, csvjet.query(sql, types=STRINGS, **options).to_arrow(), coded)


def test_a_loaded_table_keeps_its_categories_in_a_query():
    sql = "select n, many from t where few = 'red'"
    found = csvjet.query(sql, t=csvjet.read_csv(TEXT, types=CATEGORIES, chunk_size=9000))
    assert_coded(found.to_arrow(), csvjet.query(sql, t=TEXT, types=STRINGS).to_arrow())


@pytest.mark.parametrize("limit", [None, 1, 0])
def test_data_frames(limit):
    pandas, polars, duckdb = map(pytest.importorskip, ("pandas", "polars", "duckdb"))
    table = csvjet.read_csv(TEXT, types=CATEGORIES, chunk_size=9000, limit=limit)
    plain = csvjet.read_csv(TEXT, types=STRINGS, limit=limit).to_pydict()
    assert table.to_pydict() == plain
    assert duckdb.from_arrow(table).arrow().read_all().to_pydict() == plain
    for frame in (table.to_polars(), polars.DataFrame(table)):
        assert {frame.schema[name] for name in NAMES} == {polars.Categorical()}
        assert frame.to_dict(as_series=False) == plain
    frame = table.to_pandas()
    for name in set(NAMES) - {"awkward"}:  # pandas ends a category's text at a zero byte
        assert isinstance(frame[name].dtype, pandas.CategoricalDtype)
        assert [None if pandas.isna(value) else value for value in frame[name]] == plain[name]


def test_a_late_batch_decodes_only_its_own_categories(monkeypatch):
    pytest.importorskip("polars")
    texts = [f"é{row * 7 % 100}" if row % 5 and row < 190 else None for row in range(200)]
    data = "n,a\n" + "".join(f"1,{text or ''}\n" for text in texts)
    batches = list(csvjet.open_csv(data.encode(), types={"a": "category"}, batch_rows=10))[5:]
    monkeypatch.setattr("csvjet._cells.strings", None)  # which decodes a whole dictionary
    assert [text for batch in batches for text in batch["a"].to_numpy()] == texts[50:]
    assert [text for batch in batches for text in batch.to_polars()["a"]] == texts[50:]


def test_dask(write):
    pytest.importorskip("csvjet.dask", exc_type=ImportError)
    path = write("a.csv", TEXT)
    frame = csvjet.dask.read_csv(path, types=CATEGORIES, blocksize=100_000)
    plain = csvjet.read_csv(path, types=STRINGS).to_pandas()
    assert frame.npartitions > 2 and not frame["many"].cat.known
    assert frame["many"].compute().tolist() == plain["many"].tolist()
    sums = frame.groupby("few", observed=True).n.sum().compute()
    assert sums.to_dict() == plain.groupby("few").n.sum().to_dict()


def read_back(path):
    if path.suffix == ".parquet":
        return pq.read_table(path)
    return (pa.ipc.open_file if path.suffix == ".arrow" else pa.ipc.open_stream)(path).read_all()


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_text_formats_write_the_text(tmp_path, name):
    csvjet.convert(TEXT, tmp_path / f"plain-{name}", types=STRINGS)
    csvjet.convert(TEXT, tmp_path / name, types=CATEGORIES, chunk_size=9000)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"plain-{name}").read_bytes()


@pytest.mark.parametrize("limit", [None, 1234, 0])
@pytest.mark.parametrize("compression", ["none", None, "zstd"])
@pytest.mark.parametrize("suffix", ["arrow", "arrows", "parquet"])
def test_binary_formats_keep_the_type(tmp_path, suffix, compression, limit):
    polars = pytest.importorskip("polars")
    path = tmp_path / f"out.{suffix}"
    options = {"types": CATEGORIES, "chunk_size": 9000, "limit": limit}
    if compression:
        csvjet.convert(TEXT, path, compression=compression, **options)
    else:
        csvjet.write(csvjet.read_csv(TEXT, **options), path)
    plain, found = csvjet.read_csv(TEXT, types=STRINGS, limit=limit).to_arrow(), read_back(path)
    # Only an Arrow file has one dictionary for all its rows.
    assert_coded(found if suffix == "arrow" else found.combine_chunks(), plain)
    read = {
        "arrow": polars.read_ipc,
        "arrows": polars.read_ipc_stream,
        "parquet": polars.read_parquet,
    }
    frame = read[suffix](path)
    assert frame.schema["many"] == polars.Categorical()
    assert frame.to_dict(as_series=False) == plain.to_pydict()


@pytest.mark.parametrize("suffix", ["arrow", "arrows", "parquet"])
def test_each_partition_has_only_its_own_categories(tmp_path, suffix):
    folder = tmp_path / f"out.{suffix}"
    csvjet.convert(TEXT, folder, types=CATEGORIES, chunk_size=9000, partition_by="few")
    (path,) = (folder / "few=red").iterdir()
    plain = csvjet.read_csv(TEXT, types=STRINGS, where="few = 'red'").to_arrow()
    assert_coded(read_back(path).combine_chunks(), plain.drop_columns("few"))


def test_an_ordered_dictionary_is_written_as_its_values(tmp_path):
    column = pa.DictionaryArray.from_arrays(
        pa.array([1, 0], "int32"), ["low", "high"], ordered=True
    )
    csvjet.write(pa.table({"a": column}), tmp_path / "out.arrow")
    assert read_back(tmp_path / "out.arrow").equals(pa.table({"a": ["high", "low"]}))
