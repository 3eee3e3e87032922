"""Zip archives as inputs, and the choice of any archive's members."""

import bz2
import gzip
import io
import lzma
import os
import random
import shutil
import struct
import subprocess
import warnings
import zipfile
import zlib

from running import fill, has, has_libarchive, load, names, refusal, run, run_all, table, zip_of

FILES = {"b.csv": table(*range(3, 30000)), "a.csv": table(1, 2), "sub/c.csv": table(-1)}
DIRECTORY_HEADER = b"PK\1\2"


def rows_in(archive):
    numbers = {"a.csv": [1, 2], "b.csv": list(range(3, 30000)), "sub/c.csv": [-1]}
    return {f"{archive}/{name}": rows for name, rows in numbers.items()}


def check_loads(folder, data):
    fill(folder, {"data.bin": data})
    assert list(load(folder, "data.bin")[0].items()) == list(rows_in("data.bin").items())
    assert load(folder, "-", piped=data) == (rows_in("stdin"), "")


def patched(data, at, layout, *values):
    return data[:at] + struct.pack(layout, *values) + data[at + struct.calcsize(layout) :]


class Unseekable(io.BytesIO):
    """zipfile puts the sizes after the data when it writes to this."""

    def seek(self, *_):
        raise OSError


def test_each_method_with_and_without_descriptors_and_zip64(folder):
    methods = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]
    for method in methods + [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA] * has_libarchive():
        for out, is_wide in (io.BytesIO(), False), (Unseekable(), False), (Unseekable(), True):
            with zipfile.ZipFile(out, "w", method) as archive:
                archive.comment = b"a comment"
                for name, data in FILES.items():
                    with archive.open(name, "w", force_zip64=is_wide) as member:
                        member.write(data)
            check_loads(folder, out.getvalue())


def test_methods_that_zipfile_cannot_write(folder):
    if not has_libarchive():
        return
    plain = FILES["b.csv"]
    methods = {95: lzma.compress(plain, preset=0)}
    if shutil.which("zstd"):
        methods[93] = subprocess.check_output(["zstd", "-c"], input=plain)
    for method, packed in methods.items():
        data = zip_of({"b.csv": packed}, zipfile.ZIP_STORED)
        entry = data.rindex(DIRECTORY_HEADER)
        data = patched(
            data, entry + 10, "<H4xIII", method, zlib.crc32(plain), len(packed), len(plain)
        )
        assert load(folder, "-", piped=data)[0] == {"stdin/b.csv": list(range(3, 30000))}


def test_sizes_and_offsets_in_zip64_fields(folder):
    limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 20
    try:
        data = zip_of(FILES)
    finally:
        zipfile.ZIP64_LIMIT = limit
    assert b"PK\6\6" in data
    check_loads(folder, data)


def test_what_the_zip_command_makes(folder):
    if not shutil.which("zip"):
        return
    fill(folder / "in", FILES)

    def made(*options):
        subprocess.run(["zip", "-qr", *options, "../made.zip", "."], cwd=folder / "in", check=True)
        data = (folder / "made.zip").read_bytes()
        (folder / "made.zip").unlink()
        return data

    for option in "-0", "-9", "-fz", "-fd":
        check_loads(folder, made(option))
    has(refusal(folder, "-", piped=made("-Psecret")), "stdin/a.csv: this member is encrypted")
    (folder / "in/link.csv").symlink_to("a.csv")
    has(load(folder, "-", piped=made("-y"))[1], 'not regular files: "link.csv"')
    streamed = subprocess.run(["zip", "-q"], input=table(5), capture_output=True, check=True)
    assert load(folder, "-", piped=streamed.stdout)[0] == {"stdin/-": [5]}


def test_a_compressed_or_padded_zip_and_compressed_members(folder):
    check_loads(folder, gzip.compress(zip_of(FILES), 1))
    check_loads(folder, zip_of(FILES) + bytes(1000))
    members = {"a.csv.gz": gzip.compress(table(1)), "b.csv": table(2).decode().encode("utf-16")}
    if has_libarchive():
        members["c.csv.bz2"] = bz2.compress(table(3))
    inputs, _ = load(folder, "-", piped=zip_of(members))
    assert list(inputs.values()) == [[1], [2], [3]][: len(members)]


def test_a_late_value_changes_a_type(folder):
    data = zip_of({"a.csv": table(*range(200000)), "b.csv": table(*range(9000)) + b"x,y\n"})
    status, out, said = run(folder, "convert", "-", "--to=jsonl", piped=data)
    assert status == 0, said
    assert out.startswith('{"n":"0"')
    assert out.count("\n") == 209001


def test_members_are_picked(folder):
    files = {**FILES, "a[1].csv": table(7), "a1.csv": table(8), "_h.csv": table(9)}
    fill(folder, {"d.zip": zip_of(files), "e.zip": zip_of(FILES), "plain": zip_of(FILES)})
    for pick, expected in {
        "a*.csv": ["a.csv", "a1.csv", "a[1].csv"],
        "a[1].csv": ["a[1].csv"],
        "_h.csv": ["_h.csv"],
        "sub": ["sub/c.csv"],
        "sub/": ["sub/c.csv"],
        "**/c.*": ["sub/c.csv"],
    }.items():
        assert names(folder, f"d.zip/{pick}") == [f"d.zip/{name}" for name in expected]
    assert names(folder, "plain/?.csv") == ["plain/a.csv", "plain/b.csv"]
    assert names(folder, "*.zip/a.csv") == ["d.zip/a.csv", "e.zip/a.csv"]
    has(refusal(folder, "d.zip/z*"), "d.zip/z*: no file matches")
    has(refusal(folder, "d.zip/a.csv", "-o", "d.zip", "--to=csv", command="convert"), "an input")


def test_archives_mix_with_files_and_lie_in_folders(folder):
    fill(folder, {f"d/{i:02}.zip": zip_of({"a.csv": table(i)}) for i in range(40)})
    fill(folder, {"x.csv": table(40), "y.csv": table(-1)})
    inputs, _ = load(folder, "y.csv", "d", "x.csv")
    assert list(inputs.values()) == [[i] for i in range(-1, 41)]


def test_an_ordinary_download(folder):
    extras = {"set/": b"", "set/README.txt": b"Hello", "__MACOSX/set/._a.csv": b"\0\5\26\7"}
    inputs, said = load(folder, "-", piped=zip_of({**extras, "set/a.csv": table(1)}))
    assert inputs == {"stdin/set/a.csv": [1]}
    assert said.count("\n") == 1
    has(said, "set/README.txt")
    unclear = zip_of({"a.csv": table(1), "notes.txt": b"Hello"})
    has(refusal(folder, "-", piped=unclear), "notes.txt", "**/*.csv")
    has(refusal(folder, "-", piped=zip_of({})), "no data files")


def test_names_are_only_labels(folder):
    (folder / "in").mkdir()
    hostile = {
        "../../up.csv": table(1),
        f"{folder}/in/root.csv": table(2),
        "\x1b[2J%n.csv": b"\xff",
    }
    fill(folder, {"in/d.zip": zip_of(hostile)})
    said = refusal(folder / "in", "d.zip")
    has(said, "\\x1b[2J%n.csv")
    assert "\x1b" not in said
    assert list(load(folder / "in", "d.zip/**/[ur]*")[0].values()) in ([[1], [2]], [[2], [1]])
    assert (os.listdir(folder), os.listdir(folder / "in")) == (["in"], ["d.zip"])


def test_names_in_other_encodings(folder):
    data = zip_of({"cafX.csv": table(1), "naïve.csv": table(2)}).replace(b"cafX", b"caf\x82")
    assert names(folder, "-", piped=data) == ["stdin/café.csv", "stdin/naïve.csv"]
    data = zip_of({"d\\a.csv": table(1)})
    from_dos = patched(data, data.index(DIRECTORY_HEADER) + 5, "B", 0)
    assert names(folder, "-", piped=from_dos) == ["stdin/d/a.csv"]


def test_damage_names_the_member(folder):
    for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
        data = zip_of(FILES, method)
        entry = data.index(DIRECTORY_HEADER)
        has(refusal(folder, "-", piped=data[:20000]), 'cut short, in its member "b.csv"')
        has(refusal(folder, "-", piped=data[:-5]), 'cut short, after its member "sub/c.csv"')
        for damaged in (
            patched(data, 20000, "B", data[20000] ^ 1),
            patched(data, entry + 16, "<I", 1),  # the checksum
            patched(data, entry + 20, "<I", 5000),  # the compressed size
            patched(data, entry + 24, "<I", 5000),  # the plain size
            patched(data, entry + 24, "<I", 1 << 30),
        ):
            has(refusal(folder, "-", "--on-error=skip", piped=damaged), "stdin/b.csv")
    has(refusal(folder, "-", piped=patched(data, entry + 10, "<H", 9)), "b.csv", "Deflate64")
    has(refusal(folder, "-", piped=data + data), "corrupt")


def test_a_damaged_name_gives_no_wrong_key(folder):
    data = zip_of({"year=2024/a.csv": table(1), "year=2026/a.csv": table(2)})
    damaged = patched(data, data.rindex(b"2024"), "4s", b"2025")
    has(refusal(folder, "-", piped=damaged), "stdin/year=2025/a.csv", "another name")
    other_slash = data.replace(b"2024/", b"2024\\", 1)
    assert load(folder, "-", piped=other_slash) == load(folder, "-", piped=data)


def test_a_cut_is_found_where_headers_lack_sizes(folder):
    out = Unseekable()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "abc":
            archive.writestr(f"{name}.csv", FILES["b.csv"])
    half = out.getvalue()[: out.tell() // 2]
    has(refusal(folder, "-", piped=half), 'cut short, in or after its member "b.csv"')


def test_random_damage_never_changes_the_rows(folder):
    data = zip_of({"a.csv": table(1, 2), "b.csv": table(3)})
    chance = random.Random(1)
    for at in chance.sample(range(4, len(data)), 100):
        damaged = patched(data, at, "B", data[at] ^ chance.choice([1, 0x80, 0xFF]))
        status, out, said = run(folder, "convert", "-", piped=damaged)
        assert status in (1, 2) or (status, sorted(out)) == (0, sorted(table(1, 2, 3).decode())), (
            at,
            said,
        )


def test_bombs_are_refused_or_bounded(folder):
    data = zip_of({"a.csv": table(1), "b.csv": table(1)})
    shared = patched(data, data.rindex(DIRECTORY_HEADER) + 42, "<I", 0)
    has(refusal(folder, "-", piped=shared), "a.csv", "overlaps")
    inner = zip_of({"inner.zip": data}, zipfile.ZIP_STORED)
    has(refusal(folder, "-", piped=inner), "stdin/inner.zip", "an archive inside an archive")
    has(refusal(folder, "-", piped=inner[: inner.rindex(DIRECTORY_HEADER)]), "stdin")
    has(refusal(folder, "-", "--spool-limit=10K", piped=zip_of(FILES)), "spool-limit")
    fill(folder, {"d.zip": zip_of(FILES)})
    assert load(folder, "d.zip", "--spool-limit=0")[0] == rows_in("d.zip")


def test_two_members_of_one_name_are_refused(folder):
    out = io.BytesIO()
    with warnings.catch_warnings(), zipfile.ZipFile(out, "w") as archive:
        warnings.simplefilter("ignore")
        for number in 1, 2:
            archive.writestr("a.csv", table(number))
    has(refusal(folder, "-", piped=out.getvalue()), "a.csv", "two members")


def test_a_directory_that_is_longer_than_the_first_read(folder):
    fill(folder, {"d.zip": zip_of({f"{i:05}.csv": table(i) for i in range(2000)})})
    assert list(load(folder, "d.zip")[0].values()) == [[i] for i in range(2000)]


run_all(globals())
