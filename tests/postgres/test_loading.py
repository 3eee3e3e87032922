"""Loads into PostgreSQL: what arrives, and that it is all the rows or none."""

import os
import signal
import socket
import subprocess
import tempfile
import time
from urllib.parse import quote

import pytest
from server import without_libpq_variables

import csvjet

ROWS = "id,name\n1,one\n2,\n"
WAITING = "select count(*) from pg_stat_activity where application_name = 'csvjet'"
PASSWORD = "hush@hush/12%3"


def start(*arguments, **more):
    command = [os.environ["CSVJET"], *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, env=without_libpq_variables(), **pipes, **more)


def command(*arguments):
    with start(*arguments) as process:
        said = process.communicate(timeout=120)[0]
    return process.returncode, said


def numbers(count):
    return "id\n" + "".join(f"{i}\n" for i in range(count))


def wait_until(database, sql, answer):
    deadline = time.monotonic() + 120
    while database.ask(sql) != answer:
        assert time.monotonic() < deadline, sql
        time.sleep(0.01)


def test_the_command_creates_the_table_from_inferred_types(database, write):
    path = write(
        "a.csv",
        "n,x,d,b,day,at,zoned,clock,s,none\n"
        "-7,0.1,0.10,true,2026-04-13,2026-04-13 08:30:00.25,1999-12-31T23:00:00-01,8:30,é,\n"
        ',nan,99999999999999.99,,,,,,"",\n',
    )
    assert command("convert", path, "-o", database.url, "--into", "t") == (0, "")
    assert database.types("t") == (
        "bigint,double precision,numeric(38,2),boolean,date,timestamp without time zone,"
        "timestamp with time zone,time without time zone,text,text"
    )
    assert database.ask("select t from t") == (
        '(-7,0.1,0.10,t,2026-04-13,"2026-04-13 08:30:00.25","2000-01-01 00:00:00+00",08:30:00,é,)\n'
        '(,NaN,99999999999999.99,,,,,,"",)'
    )


def test_a_query_and_a_job_and_the_other_scheme(database, write):
    path, url = write("a.csv", ROWS), database.url.replace("postgresql", "POSTGRES", 1)
    assert command("query", f"select sum(id) n from '{path}'", "-o", url, "--into", "q")[0] == 0
    job = write("a.job", f'input = {path}\noutput = {url}\ninto = "a.b"\n')
    assert csvjet.convert(job=job).rows_kept == 2
    assert database.ask("table q", 'table "a.b"') == "3\n1|one\n2|"


@pytest.mark.parametrize("threads", [1, 3])
def test_rows_keep_their_order(database, write, threads):
    text = numbers(50_000)
    csvjet.convert(write("a.csv", text), database.url, into="t", chunk_size="16K", threads=threads)
    assert database.ask("table t").split() == text.split()[1:]


def test_no_rows_make_an_empty_table_and_no_columns_an_error(database, write):
    csvjet.convert(write("a.csv", "a,b\n"), database.url, into="t")
    with pytest.raises(csvjet.DataError, match="the input is empty"):
        csvjet.convert(write("b.csv", ""), database.url, into="t", if_exists="replace")
    assert database.types("t") == "text,text"


def test_if_exists(database, write):
    path = write("a.csv", ROWS)
    csvjet.convert(path, database.url, into="t", if_exists="append")
    with pytest.raises(csvjet.FileError, match="the table t: it exists already"):
        csvjet.convert(path, database.url, into="t")
    csvjet.convert(path, database.url, into="t", if_exists="append")
    assert database.ask("select count(*) from t") == "4"
    csvjet.convert(write("b.csv", "x\n0.5\n"), database.url, into="t", if_exists="replace")
    assert (database.tables(), database.ask("table t")) == ("t", "0.5")


@pytest.mark.parametrize("if_exists", ["append", "replace"])
def test_a_late_type_and_a_late_bad_row(database, write, if_exists):
    database.ask("create table t (id numeric)", "insert into t values (-1)")
    options = {"into": "t", "if_exists": if_exists, "chunk_size": "64K"}
    bad = write("bad.csv", numbers(200_000) + "1,2\n")
    for more in {}, {"types": "id=int64"}:
        with pytest.raises(csvjet.DataError, match="bad.csv:200002"):
            csvjet.convert(bad, database.url, **options, **more)
        assert (database.tables(), database.ask("table t")) == ("t", "-1")
    csvjet.convert(write("late.csv", numbers(200_000) + "0.5\n"), database.url, **options)
    assert database.ask("select count(*), sum(id) from t where id >= 0") == "200001|19999900000.5"


def test_names_stay_names(database, write):
    evil = 'x"; drop table keep; --'
    database.ask("create table keep ()", 'create schema "My ""S"". x"')
    path = write("a.csv", f'select,"{evil.replace(chr(34), 2 * chr(34))}",{"é" * 31}x\n1,2,3\n')
    for into in evil, "Mixed Case", '"My ""S"". x".t.', "", "a.b.c", "é" * 32:
        if into in (evil, "Mixed Case"):
            csvjet.convert(path, database.url, into=into, header=True)
        else:
            with pytest.raises(csvjet.UsageError, match="into: "):
                csvjet.convert(path, database.url, into=into, header=True)
    for _ in range(2):
        csvjet.convert(path, database.url, into='"My ""S"". x".t', if_exists="replace", header=True)
    assert database.tables() == f"Mixed Case,keep,{evil}"
    assert database.ask(f'select "select", {"é" * 31}x from "My ""S"". x".t') == "1|3"
    with pytest.raises(csvjet.UsageError, match="would cut a name of over 63 bytes"):
        csvjet.convert(write("b.csv", "é" * 32 + "\n1\n"), database.url, into="long")


def test_append_goes_by_name_and_keeps_the_spelling_of_text(database, write):
    database.ask("create table t (key serial, code varchar(4), flag text, price numeric(5,2))")
    options = {"into": "t", "if_exists": "append"}
    csvjet.convert(write("a.csv", "price,flag,code\n1.5,TRUE,1.50\n"), database.url, **options)
    assert database.ask("table t") == "1|1.50|TRUE|1.50"
    with pytest.raises(csvjet.DataError, match='no column "Price", and the nearest is "price"'):
        csvjet.convert(write("b.csv", "Price\n1\n"), database.url, **options)


def test_append_keeps_every_digit_of_a_numeric(database, write):
    database.ask("create table t (a numeric(20,17), b numeric, c numeric, d numeric)")
    text = "a,b,c,d\n0.12345678901234567,1.50,NaN,7\n0.5,NA,0.30000000000000001,8\n"
    with pytest.warns(csvjet.Notice, match='"c": kept as text'):
        csvjet.convert(write("a.csv", text), database.url, into="t", if_exists="append")
    assert database.ask("table t").split() == [
        "0.12345678901234567|1.50|NaN|7",
        "0.50000000000000000||0.30000000000000001|8",
    ]


def test_what_the_server_refuses_leaves_no_rows(database, write):
    database.ask(
        "create table now (id int primary key)",
        "create table later (id int unique deferrable initially deferred)",
    )
    for into in "now", "later":
        with pytest.raises(csvjet.DataError, match=r"duplicate key.*Key \(id\)=\(5\) already"):
            path = write("a.csv", numbers(99) + "5\n")
            csvjet.convert(path, database.url, into=into, if_exists="append")
    assert database.ask("table now", "table later") == ""


def test_a_table_with_a_view_is_refused_before_the_input_is_read(database, write):
    database.ask("create table t (id int)", "create view v as table t")
    with pytest.raises(csvjet.FileError, match="view v depends on table t"):
        csvjet.convert(write("a.csv", 'a\n"'), database.url, into="t", if_exists="replace")


def test_the_servers_notices_are_not_printed_and_dropped_rows_are(database, write):
    database.ask(
        "create table t (id int)",
        """create function odd() returns trigger language plpgsql as $$ begin
           raise warning '%', repeat('x', 500);
           return case when new.id % 2 = 1 then new end; end $$""",
        "create trigger odd before insert on t for each row execute function odd()",
    )
    path = write("a.csv", numbers(4000))
    said = "csvjet: notice: the triggers of the table t let 2000 of 4000 rows into it\n"
    assert command("convert", path, "-o", database.url, "--into=t", "--if-exists=append") == (
        0,
        said,
    )


@pytest.mark.parametrize("ending", ["signal", "lost connection"])
def test_a_load_that_ends_midway_leaves_the_old_table(database, ending):
    database.ask("create table t as select 'old' a")
    options = ["--into=t", "--if-exists=replace", "--infer-rows=10", "--chunk-size=64K"]
    with start("convert", "-", "-o", database.url, *options, stdin=subprocess.PIPE) as process:
        while (
            database.ask("select count(*) from pg_stat_progress_copy where bytes_processed > 0")
            == "0"
        ):
            process.stdin.write("12345678901234567\n" * 200_000)
            process.stdin.flush()
        assert database.ask("table t") == "old"  # and its readers do not wait
        if ending == "signal":
            process.send_signal(signal.SIGTERM)
        else:
            database.ask("select pg_terminate_backend(pid) from pg_stat_progress_copy")
            wait_until(database, WAITING, "0")
        said = process.communicate(timeout=120)[0]
    assert process.returncode == (-signal.SIGTERM if ending == "signal" else 1)
    assert ("csvjet: cannot write the table t: " in said) == (ending != "signal")
    wait_until(database, WAITING, "0")
    assert (database.tables(), database.ask("table t")) == ("t", "old")


def test_a_wait_for_a_lock_can_be_interrupted(database, write):
    database.ask("create table t (id int, name text)")
    arguments = [write("a.csv", ROWS), "-o", database.url, "--into=t", "--if-exists=replace"]
    psql = database.server.psql()
    with subprocess.Popen(psql, stdin=subprocess.PIPE, env=without_libpq_variables()) as reader:
        reader.stdin.write(b"begin; table t;\n")
        reader.stdin.flush()
        wait_until(database, "select count(*) from pg_locks where relation = 't'::regclass", "1")
        with start("convert", *arguments) as process:
            stuck = f"{WAITING} and wait_event_type = 'Lock' and query like 'DROP TABLE IF%'"
            wait_until(database, stuck, "1")
            process.send_signal(signal.SIGTERM)
        assert process.returncode == -signal.SIGTERM
        wait_until(database, WAITING, "0")
    assert (database.tables(), database.ask("table t")) == ("t", "")


def test_a_password_logs_in_and_is_never_shown(database, write, tmp_path):
    database.ask(f"create role loader superuser login password '{PASSWORD}'")
    path, trace = write("a.csv", ROWS), tmp_path / "trace.json"
    url = database.server.url(f"loader:{quote(PASSWORD, safe='')}")
    status, said = command("convert", path, "-o", url, "--into=t", "--stats", "--trace", trace)
    assert status == 0 and "hush" not in said + trace.read_text()
    status, job = command("schema", path, "--job", write("a.job", f"output = {url}\ninto = t\n"))
    assert status == 0 and "hush" not in job and "into" not in job

    # Each of these is refused before it is used, or leads to the tests' own server.
    private = f"host={database.server.folder}"
    mistakes = [
        url,
        url.replace("/postgres", "/nowhere"),
        url + "?hush=hush",
        url.replace("postgresql", "postgresql+psycopg2"),
        url.replace("postgresql://", "postgresql:/"),
        *(
            f"{database.server.url('loader:' + password)}?{private}"
            for password in ["hush", "hush%", "hush@hush", "1/hush"]
        ),
        f"postgresql://loader:hush?{private}",
        database.server.url("?password=hush"),
        f"{private} password=hush",
    ]
    for mistake in mistakes:
        status, said = command("convert", path, "-o", mistake, "--into=t")
        assert status > 0 and said and "hush" not in said
        with pytest.raises(csvjet.Error) as caught:
            csvjet.write(csvjet.read_csv(path), mistake, into="t")
        assert "hush" not in repr((caught.value, vars(caught.value), caught.value.__context__))


def test_a_server_that_is_absent_or_silent(libpq, write):

    path = write("a.csv", ROWS)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as silent:
        url = f"postgresql:///x?host={folder}&port=1&connect_timeout=1"
        with pytest.raises(csvjet.FileError, match="No such file or directory Is the server"):
            csvjet.convert(path, url, into="t")
        silent.bind(f"{folder}/.s.PGSQL.1")
        silent.listen()
        with pytest.raises(csvjet.FileError, match="within connect_timeout"):
            csvjet.convert(path, url, into="t")


def test_libpq_is_named_if_it_does_not_load(database, write, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(write("libpq.so.5", "").parent), prepend=":")
    status, said = command("convert", write("a.csv", ROWS), "-o", database.url, "--into=t")
    assert status == 1 and "needs libpq.so.5 (Debian: libpq5)" in said


def test_the_advice_on_zones_and_nanoseconds_works(database, write):
    database.ask("create table t (a timestamptz, b timestamp)")
    path = write("a.csv", "a,b\n2020-01-01 10:00,2020-01-01 10:00:00.123456001\n")
    casts = ["cast(a as timestamptz) as a", "cast(b as timestamp) as b"]
    csvjet.convert(path, database.url, into="t", if_exists="append", select=casts)
    assert database.ask("table t") == "2020-01-01 10:00:00+00|2020-01-01 10:00:00.123456"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "set into"),
        ({"into": "t", "to": "csv"}, "to is for files"),
        ({"into": "t", "partition_by": "id"}, "partition-by is for files"),
        ({"into": "t", "out_null": "x"}, "out-null is for csv and tsv, not PostgreSQL"),
    ],
)
def test_options_that_do_not_suit(database, write, options, message):
    with pytest.raises(csvjet.UsageError, match=message):
        csvjet.convert(write("a.csv", ROWS), database.url, **options)


def test_into_needs_a_database(write, tmp_path):
    with pytest.raises(
        csvjet.UsageError, match="into is for an output that starts with postgresql"
    ):
        csvjet.convert(write("a.csv", ROWS), tmp_path / "b.csv", into="t")
