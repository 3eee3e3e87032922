"""Folders and patterns as inputs, and the formats that are refused."""

import glob
import gzip
import os
import socket

from running import fill, has, load, names, refusal, run, run_all, table, zip_of


def tree(folder, *paths):
    fill(folder, {path: table(number) for number, path in enumerate(paths)})


def test_a_folder_is_read_in_byte_order_of_paths(folder):
    paths = ["d/B.csv", "d/a-b.csv", "d/a.csv", "d/a/x/deep.csv", "d/a0.csv", "d/é.tsv"]
    tree(folder, *reversed(paths))
    assert load(folder, "d") == ({path: [5 - i] for i, path in enumerate(paths)}, "")
    assert names(folder, "d/") == paths
    assert names(folder, "d/a0.csv", "d/a", "d/B.csv") == [paths[4], paths[3], paths[0]]


def test_every_command_and_a_job_take_a_folder(folder):
    tree(folder, "d/a.csv", "d/b.csv")
    has(run(folder, "head", "d")[1], "w7919")
    has(run(folder, "schema", "d/*.csv")[1], "types = n=int64, word=string")
    has(run(folder, "check", "d")[1], "rows kept      2")
    fill(folder, {"load.job": b"input = d/b*\n"})
    assert names(folder, "--job", "load.job") == ["d/b.csv"]


def test_check_compares_a_key_that_the_files_have_too(folder):
    fill(folder, {"d/k=1/a.csv": b"k,n\n01,5\n,6\n", "d/k=2/a.csv": b"n\n7\n"})
    has(run(folder, "check", "d")[1], "rows kept      3")
    fill(folder, {"d/k=3/a.csv": b"k,n\n3,8\n4,9\n"})
    has(refusal(folder, "d"), "k=3/a.csv", 'a record has "4"')
    assert refusal(folder, "d") == refusal(folder, "d", "-o", "out.csv", command="convert")


def test_patterns_agree_with_glob(folder):
    tree(folder, "a.csv", "b.txt", ".h.csv", "x/a.csv", "x/ab.csv", "x/y/a.csv", "x/y/x/a.csv")
    tree(folder, "x/.h/a.csv", "z/y/c.csv", "z/back\\slash.csv", "z/dir.csv/d.csv")
    patterns = "* *.csv ?.* [!a].* .*.csv **/a.csv x/** */*/*.csv **/y/**/*.csv **/x/a.csv"
    patterns += " x/a*.csv */y/[ac].csv z/*.csv z/back\\s* ./x/*.csv x/**/.h/* x/a**"
    for pattern in [*patterns.split(), f"{folder}/*/a.csv"]:
        matches = glob.glob(os.path.join(folder, pattern), recursive=True)
        expected = sorted({match for match in matches if os.path.isfile(match)})
        assert [os.path.join(folder, name) for name in names(folder, pattern)] == expected, pattern


def test_a_pattern_that_ends_in_a_slash_names_folders(folder):
    tree(folder, "y1/a.csv", "y1/README", "y2/m/b.csv", "y3.csv", "z/c.csv")
    assert names(folder, "y*/") == ["y1/a.csv", "y2/m/b.csv"]


def test_a_name_that_exists_is_no_pattern(folder):
    tree(folder, "a[1].csv", "a1.csv", "d[1]/x.csv", "d1/y.csv", "b1.csv")
    assert names(folder, "a[1].csv", "d[1]") == ["a[1].csv", "d[1]/x.csv"]
    (folder / "b[1].csv").symlink_to("gone")
    has(refusal(folder, "b[1].csv"), "cannot open")


def test_hidden_names_are_passed_over(folder):
    tree(folder, "d/a.csv", "d/.b.csv", "d/_SUCCESS", "d/.git/c.csv", "d/__MACOSX/a.csv")
    assert load(folder, "d") == ({"d/a.csv": [0]}, "")
    tree(folder, "d/_old.csv", "d/_tmp/e.csv")
    inputs, said = load(folder, "d")
    assert list(inputs) == ["d/a.csv"]
    has(said, '"_old.csv", "_tmp"')
    has(load(folder, "d/*.csv")[1], '"_old.csv"')
    assert names(folder, "d/_*.csv", "d/_tmp") == ["d/_old.csv", "d/_tmp/e.csv"]


def test_nothing_to_read_is_an_error(folder):
    (folder / "empty").mkdir()
    tree(folder, "a.csv", "docs/README.md")
    has(refusal(folder, "a.csv", "empty"), "empty/: it holds no data files")
    has(refusal(folder, "a.csv", "*.tsv"), "*.tsv: no file matches")
    has(refusal(folder, "gone/*.csv"), "no file matches")
    has(refusal(folder, "docs"), "README.md", "name them or a pattern")
    has(refusal(folder, "a.csv/b*"), "a.csv: this is neither a folder nor an archive")


def test_documents_are_passed_over_with_a_notice(folder):
    tree(folder, "d/LICENSE", "d/Data_ReadMe.txt", "d/a.CSV", "d/plot.png", "d/readme.csv")
    tree(folder, "d/sums.csv.sha256", "d/x.pdf")
    inputs, said = load(folder, "d")
    assert list(inputs) == ["d/a.CSV", "d/readme.csv"]
    has(said, '"Data_ReadMe.txt", "LICENSE", "plot.png" and 2 more')
    assert len(names(folder, "d/**")) == 7


def test_leftovers_of_other_programs_are_passed_over(folder):
    leftovers = ["a.csv~", "a.csv:Zone.Identifier", "sub_$folder$", "Thumbs.db", "~$a.csv"]
    tree(folder, "d/a.csv", *(f"d/{name}" for name in leftovers))
    assert names(folder, "d") == ["d/a.csv"]


def test_files_of_any_one_kind_are_data(folder):
    tree(folder, "logs/a.log", "logs/a.log.1", "logs/a.log-20260301", "parts/part-0", "parts/000_0")
    fill(folder, {"logs/a.log.2.gz": gzip.compress(table(9))})
    assert len(names(folder, "logs")) == 4
    assert len(names(folder, "parts")) == 2


def test_an_unclear_folder_says_how_to_pick(folder):
    tree(folder, "d/a.txt", "d/b.csv", "e/a.csv", "f/a.csv")
    fill(folder, {"e/a.csv.gz": gzip.compress(table(2)), "f/a.zip": zip_of({"a.csv": table(3)})})
    has(refusal(folder, "d"), '"b.csv" and "a.txt"', '"d/**/*.csv"', '"d/**"')
    assert names(folder, "d/**/*.csv") == ["d/b.csv"]
    has(refusal(folder, "e"), "a.csv.gz", "the same rows")
    has(refusal(folder, "f"), "a.zip")


def test_links_give_no_rows_twice_and_loops_end(folder):
    tree(folder, "d/2026/a.csv", "outside/b.csv", "d/.store/c.csv")
    links = {"latest": "2026", "2026/loop": "..", "out": "../outside", "same.csv": "2026/a.csv"}
    for name, target in {**links, "c.csv": ".store/c.csv", "../outside/back": "../d"}.items():
        (folder / "d" / name).symlink_to(target)
    inputs, said = load(folder, "d")
    assert list(inputs) == ["d/2026/a.csv", "d/c.csv", "d/out/b.csv"]
    has(said, "links to what is read", "latest")
    assert names(folder, "d/**/latest/*.csv") == ["d/latest/a.csv"]


def test_a_maze_of_links_is_refused(folder):
    tree(folder, "30/a.csv")
    for level in range(30):
        (folder / str(level)).mkdir()
        for name in "ab":
            (folder / str(level) / name).symlink_to(f"../{level + 1}")
    has(refusal(folder, "0/**/*.tsv"), "symbolic links lead to the same folders")


def test_a_broken_link_that_could_be_data_is_an_error(folder):
    tree(folder, "d/a.csv")
    (folder / "d/2025").symlink_to("/nonexistent/2025")
    has(refusal(folder, "d"), "d/2025: cannot open")
    has(load(folder, "d/**/*.csv")[1], "2025")


def test_fifos_and_sockets_are_not_opened(folder):
    tree(folder, "d/a.csv")
    os.mkfifo(folder / "d/f.csv")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / "d/s.csv"))
        for name in "d", "d/*.csv":
            inputs, said = load(folder, name)
            assert list(inputs) == ["d/a.csv"]
            has(said, 'not regular files: "f.csv", "s.csv"')


def test_an_unreadable_folder_is_an_error(folder):
    tree(folder, "d/a.csv", "d/locked/b.csv")
    (folder / "d/locked").chmod(0)
    try:
        if not os.access(folder / "d/locked", os.R_OK):  # root may read anything
            for name in "d", "d/**/*.csv":
                has(refusal(folder, name), "d/locked/: cannot list")
        assert names(folder, "d/*.csv") == ["d/a.csv"]
    finally:
        (folder / "d/locked").chmod(0o700)


def test_an_output_does_not_become_an_input(folder):
    tree(folder, "d/a.csv")
    (folder / "alias").symlink_to("d")
    for output in ["-o", "d/all.csv"], ["-o", "alias/all.parquet"], ["--rejects", "d/bad.txt"]:
        has(refusal(folder, "d", *output, command="convert"), "the next time")
    parts = ["--partition-by=n", "--to=csv", "-o", "d/parts"]
    has(refusal(folder, "d", *parts, command="convert"), "the next time")
    has(refusal(folder, "d", "-o", "d/a.csv", command="convert"), "is also an input")
    assert os.listdir(folder / "d") == ["a.csv"]
    for _ in range(2):
        assert run(folder, "convert", "d", "-o", "d/_all.csv", "--rejects=d/bad.jsonl")[0] == 0
        assert (folder / "d/_all.csv").read_bytes() == table(0)

    status, _, said = run(folder, "convert", "d/*.csv", "-o", "d/all.csv")
    assert status == 0
    has(said, "matches this output too")
    has(refusal(folder, "d/*.csv", "-o", "d/all.csv", command="convert"), "is also an input")


def test_other_formats_are_refused_as_what_they_are(folder):
    tree(folder, "a.csv")
    for extension, what in ("parquet", "Parquet"), ("arrow", "Arrow file"), ("arrows", "stream"):
        fill(folder, {f"{extension}/a.csv": table(1)})
        path = folder / extension / f"b.{extension}"
        assert run(folder, "convert", "a.csv", "-o", path)[0] == 0
        has(refusal(folder, path, "--encoding=latin-1"), what, "not delimited text")
        has(refusal(folder, "-", piped=gzip.compress(path.read_bytes())), what)
        has(refusal(folder, extension), what, f'"{extension}/**/*.csv"')
    others = {
        ".xlsx": zip_of({"[Content_Types].xml": b"<a/>", "xl/workbook.xml": b"<a/>"}),
        "an .xlsx": zip_of({"docProps/app.xml": b"<a/>", "xl/worksheets/sheet1.xml": b"<a/>"}),
        ".ods": zip_of({"mimetype": b"application/x", "META-INF/manifest.xml": b"<a/>"}),
        ".xls ": bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600),
        "PDF": b"%PDF-1.7\n",
        "twice": gzip.compress(gzip.compress(table(1))),
    }
    for what, data in others.items():
        has(refusal(folder, "-", piped=data), what, "not delimited text")


def test_text_is_not_taken_for_another_format(folder):
    for start in "PAR1", "ARROW1", "ORC", "FEA1", "PK", "PK00", "Obj", "%PDF", "x" * 257 + "ustar":
        status, out, said = run(folder, "convert", "-", piped=f"{start},b\n1,2\n".encode())
        assert (status, out) == (0, f"{start},b\n1,2\n"), said


def test_a_misplaced_url_keeps_its_secrets(folder):
    url = "://user:hunter2@127.0.0.1:1/a.csv?sig=hunter2"
    fill(folder, {"a.csv": table(1), "url.job": b"http" + url.encode()})
    misplaced = [["check", "ftp" + url], ["http" + url], ["devices", "http" + url]]
    misplaced += [["check", " http" + url], ["check", "--job", "url.job"]]
    keys = ("job", "rejects", "trace", "grammar")
    misplaced += [["check", "a.csv", "--on-error=skip", f"--{key}=http{url}"] for key in keys]
    for arguments in misplaced:
        status, _, said = run(folder, *arguments)
        assert status in (1, 2)
        assert "hunter2" not in said, said
    has(refusal(folder, "gs://bucket/a.csv"), "gs://", "s3://")


run_all(globals())
