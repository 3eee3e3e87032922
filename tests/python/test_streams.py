import gc
import io

import pytest
from common import numbers

import csvjet


def test_batches_come_in_order_and_outlive_their_stream():
    stream = csvjet.open_csv(numbers(5000), chunk_size=4000)
    assert stream.types == {"n": "int64", "text": "string"}
    assert repr(stream).startswith("csvjet.Stream: 2 columns\n")
    batches = list(stream)
    del stream
    assert len(batches) > 10
    assert [n for batch in batches for n in batch.to_pydict()["n"]] == list(range(5000))


@pytest.mark.parametrize("use", [list, lambda stream: next(iter(stream)), csvjet.Stream.close])
def test_a_used_stream_is_an_error_and_never_empty(use):
    stream = csvjet.open_csv(numbers(5000), chunk_size=4000)
    early = iter(stream)
    use(stream)
    for again in (lambda: list(stream), lambda: next(early), stream.__arrow_c_stream__):
        with pytest.raises(csvjet.UsageError, match="has been read"):
            again()


def test_an_export_that_reads_nothing_consumes_nothing():
    stream = csvjet.open_csv(numbers(3))
    for _ in range(100):
        stream.__arrow_c_stream__()
    assert sum(map(len, stream)) == 3


def test_closing_a_stream_fails_its_loop():
    with csvjet.open_csv(numbers(5000), chunk_size=4000) as stream:
        batches = iter(stream)
        next(batches)
    with pytest.raises(csvjet.UsageError, match="closed"):
        next(batches)


def test_the_report_grows_and_outlasts_the_stream():
    with pytest.warns(csvjet.Notice):
        stream = csvjet.open_csv(
            b"Report\n" + numbers(5000) + b"bad\n",
            on_error="skip",
            chunk_size=4000,
            types={"n": int, "text": str},
        )
    batches = iter(stream)
    first = next(batches)
    assert (stream.report.rows_kept, len(stream.rejects)) == (len(first), 0)
    list(batches)
    assert stream.report.rows_kept == 5000
    assert stream.rejects.to_pydict()["line"] == [5003]
    assert len(stream.notices) == 1


def test_rows_come_before_their_error_which_then_repeats():
    batches = iter(csvjet.open_csv(numbers(5000) + b"x,y\n", infer_rows=10, chunk_size=4000))
    rows = 0
    for _ in range(2):
        with pytest.raises(csvjet.DataError) as caught:
            for batch in batches:
                rows += len(batch)
        assert (caught.value.line, rows) == (5002, 5000)


def test_a_forgotten_stream_lets_go_of_its_file():
    content = bytearray(numbers(5000))
    next(iter(csvjet.open_csv([content, io.StringIO("n,text\n")], chunk_size=4000)))
    gc.collect()
    content.clear()  # which a stream that was still open would forbid
    assert not content


def test_a_stream_may_name_the_cpu_as_its_device():
    (batch,) = csvjet.open_csv(numbers(1), device="cpu")
    assert batch.to_pydict() == {"n": [0], "text": ["row 0"]}
