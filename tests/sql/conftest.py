import pytest


def pytest_addoption(parser):
    parser.addoption("--backend", default="cpu", help="for the comparisons with DuckDB")


@pytest.fixture(scope="session")
def backend(request):
    return request.config.getoption("--backend")


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Moves to an empty folder, and gives a function that writes files there by name."""
    monkeypatch.chdir(tmp_path)

    def write(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write
