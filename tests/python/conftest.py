import pytest


def pytest_configure(config):
    # A test that expects a notice says so.
    config.addinivalue_line("filterwarnings", "error::csvjet.Notice")
    config.addinivalue_line("filterwarnings", "ignore:bad records:csvjet.Notice")


@pytest.fixture
def write(tmp_path):
    """Writes a file in the test's folder, and returns its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
