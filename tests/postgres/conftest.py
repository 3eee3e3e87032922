import os

import pytest
from server import PROGRAMS, postgres


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::csvjet.Notice")


class Database:
    def __init__(self, server):
        self.server = server
        self.url = server.url()

    def ask(self, *statements):
        return self.server.run(*statements).decode().rstrip("\n")

    def tables(self):
        names = "string_agg(tablename, ',' order by tablename)"
        return self.ask(f"select {names} from pg_tables where schemaname = 'public'")

    def types(self, table):
        return self.ask(
            "select string_agg(format_type(atttypid, atttypmod), ',' order by attnum) "
            f"from pg_attribute where attrelid = '{table}'::regclass and attnum > 0"
        )


@pytest.fixture(scope="session")
def server():
    if not PROGRAMS:
        pytest.skip("PostgreSQL is not installed")
    with postgres() as running:
        yield running


@pytest.fixture(autouse=True)
def no_other_server(monkeypatch):
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def libpq(server, tmp_path_factory):
    import csvjet

    path = tmp_path_factory.mktemp("libpq") / "a.csv"
    path.write_text("a\n1\n")
    try:
        csvjet.convert(path, server.url(), into="first")
    except csvjet.FileError as error:
        if "needs libpq" in str(error):
            pytest.skip("libpq is absent")
        raise


@pytest.fixture
def database(server, libpq):
    """The server with no tables, for csvjet to load."""
    server.run("drop schema public cascade; create schema public")
    return Database(server)


@pytest.fixture
def write(tmp_path):
    def write_text(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write_text
