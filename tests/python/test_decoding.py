"""How a load shares compressed inputs among its lanes, and what it keeps between passes."""

import gzip
import io
import lzma
import random

import pytest

import csvjet


def rows(first, count):
    words = random.Random(first)
    return "".join(f'{n},"{words.getrandbits(96):x}\nx"\n' for n in range(first, first + count))


def packed(text):
    return gzip.compress(("n,s\n" + text).encode(), 1)


def numbers_of(batches):
    return [n for batch in batches for n in batch.to_pydict()["n"]]


class Counting(io.RawIOBase):
    """A seekable file that counts the bytes which it has given."""

    def __init__(self, data):
        self.data, self.position, self.given = data, 0, 0

    def readable(self):
        return True

    def seekable(self):
        return True

    def seek(self, offset, whence=0):
        self.position = offset + (0, self.position, len(self.data))[whence]
        return self.position

    def readinto(self, out):
        piece = self.data[self.position : self.position + len(out)]
        out[: len(piece)] = piece
        self.position += len(piece)
        self.given += len(piece)
        return len(piece)


@pytest.mark.parametrize("memory_limit", [None, "20M"])
@pytest.mark.parametrize("threads", [2, 5])
def test_files_decoded_side_by_side_keep_their_order(threads, memory_limit):
    sizes = [9000, 0, 1, 7000, 9000, 30, 9000, 8000, 40000, 9000]
    files = [packed(rows(sum(sizes[:i]), size)) for i, size in enumerate(sizes)]
    options = {"threads": threads, "chunk_size": 9000, "memory_limit": memory_limit}
    expected = list(range(sum(sizes)))
    assert numbers_of([csvjet.read_csv(files, **options)]) == expected
    assert numbers_of(csvjet.open_csv(files, **options)) == expected
    assert numbers_of([csvjet.read_csv(files, limit=20000, **options)]) == expected[:20000]
    firsts = csvjet.read_csv(files, select="n % 9001 as n", distinct=True, **options)
    assert numbers_of([firsts]) == expected[:9001]


def test_a_late_type_and_the_first_error_do_not_depend_on_which_file_is_ahead():
    texts = [rows(9000 * i, 9000) for i in range(8)]
    options = {"threads": 4, "chunk_size": 9000}
    late = [packed(text + "0.5,y\n" * (i == 5)) for i, text in enumerate(texts)]
    expected = [*range(54000), 0.5, *range(54000, 72000)]
    assert numbers_of([csvjet.read_csv(late, **options)]) == expected

    bad = [packed(text + "1,2,3\n" * (i == 2)) for i, text in enumerate(texts)]
    bad[3] = packed(rows(0, 1500) + "1,2,3\n" + texts[3])
    with pytest.raises(csvjet.DataError, match="<bytes 3>:18002"):
        csvjet.read_csv(bad, **options)


@pytest.fixture(scope="module")
def large():
    """More text than is kept in memory."""
    return packed(rows(0, 50000)) + gzip.compress(rows(0, 50000).encode(), 1) * 14


@pytest.mark.parametrize("threads", [1, 4])
def test_a_stream_decodes_once_though_it_reads_everything_for_its_types(large, threads):
    file = Counting(large + gzip.compress(b"0.5,y\n"))
    stream = csvjet.open_csv(file, threads=threads)
    assert stream.types["n"] == "float64"
    assert sum(len(batch) for batch in stream) == 750001
    assert len(file.data) <= file.given <= len(file.data) + 8192


def test_a_table_does_not_decode_again_what_detection_read(large):
    file = Counting(large)
    assert len(csvjet.read_csv(file)) == 750000
    assert len(large) <= file.given <= len(large) + 8192


def test_a_late_type_does_not_decode_a_slow_format_again():
    file = Counting(lzma.compress(f"n,s\n{rows(0, 300000)}0.5,y\n".encode(), preset=0))
    try:
        table = csvjet.read_csv(file, chunk_size=100000)
    except csvjet.DataError as error:
        if "libarchive" not in str(error):
            raise
        pytest.skip("libarchive is absent")
    assert numbers_of([table]) == [*range(300000), 0.5]
    assert file.given <= len(file.data) + 8192


@pytest.mark.parametrize("cause", ["limit", "folder"])
def test_with_no_room_for_the_text_it_is_decoded_again(large, cause, monkeypatch, tmp_path):
    file = Counting(large)
    if cause == "folder":
        monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    stream = csvjet.open_csv(file, spool_limit=0 if cause == "limit" else None)
    assert sum(len(batch) for batch in stream) == 750000
    assert file.given >= 2 * len(large)


def test_among_many_files_each_is_still_read_by_its_own_dialect():
    plain = [f"n,s\n{rows(0, 300)}" for _ in range(40)]
    odd = {
        7: "n;s\n1;a,b\n2;c\n",
        9: "n,s\n---,---\n3,d\n",
        11: "n,s\n" + "4, e\n" * 3000,
        13: "n,s\n" + "5,f\n" * 2000 + '6,"g\\"h"\n',
        15: "a title\nn,s\n7,i\n8,j\n",
        17: "n,s\n" + "9,k\n" * 2000 + "10,'l,m'\n",
    }
    texts = [odd.get(i, text).encode() for i, text in enumerate(plain)]
    with pytest.warns(csvjet.Notice):
        alone = [csvjet.read_csv(text).to_pydict() for text in texts]
    with pytest.warns(csvjet.Notice):
        together = csvjet.read_csv([gzip.compress(text) for text in texts]).to_pydict()
    assert together == {name: [v for table in alone for v in table[name]] for name in "ns"}
