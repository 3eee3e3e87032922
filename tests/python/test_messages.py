"""Warnings reach the user each time, and errors are valid text that is safe to print."""

import warnings

import pytest
from common import numbers

import csvjet


@pytest.mark.parametrize("load", [csvjet.read_csv, lambda *a, **k: list(csvjet.open_csv(*a, **k))])
def test_each_load_in_a_loop_warns_and_names_its_input(load, write):
    # The dates read both ways, which earns a notice about the column alone.
    paths = [write(name, "d,n\n03/04/2026,1\nshort\n") for name in ("a.csv", "b.csv", "a.csv")]
    with warnings.catch_warnings(record=True) as caught:
        warnings.resetwarnings()  # so that Python shows a warning once for each place
        for path in paths:
            load(path, on_error="skip")
    notices = [one for one in caught if one.category is csvjet.Notice]
    assert len(notices) == 2 * len(paths)
    for index, notice in enumerate(notices):
        assert str(paths[index // 2]) in str(notice.message)
        assert notice.filename == __file__


def test_direction_marks_in_an_error_are_escaped():
    with pytest.raises(csvjet.DataError) as caught:
        csvjet.read_csv("a\u2067,b\nx\u202ey\x9b,1\n".encode(), types="#1=int32")
    assert str(caught.value).isascii()
    assert all(mark in str(caught.value) for mark in (r"a\u2067", r"x\u202ey\u009b"))


@pytest.mark.parametrize("lead", ["", "a", "ab"])
def test_a_long_name_in_an_error_is_cut_between_characters(lead):
    name = lead + "語" * 400
    with pytest.raises(csvjet.DataError) as caught:
        csvjet.read_csv(f"{name},b\nx,1\n".encode(), types="#1=int32")
    assert name.startswith(caught.value.column)
    assert "\ufffd" not in str(caught.value)


@pytest.mark.parametrize("lead", ["", "a", "ab"])
def test_a_long_error_of_a_stream_is_cut_between_characters(lead):
    pyarrow = pytest.importorskip("pyarrow")

    class Failing:
        pieces = iter([numbers(200_000)])

        def read(self, size):
            for piece in self.pieces:
                return piece
            raise RuntimeError(lead + "語" * 1000)

    stream = csvjet.open_csv(Failing(), all_text=True)
    with pytest.raises(OSError, match=r"RuntimeError: \w+語\.\.\."):
        pyarrow.table(stream)


@pytest.mark.filterwarnings("ignore::csvjet.Notice")
@pytest.mark.parametrize("backslashes", range(1, 6))
def test_only_an_unescaped_backslash_hints_at_a_dump(backslashes):
    for place in range(17):
        late = b"2,y" + b"z" * place + b"\\" * backslashes + b"n" + b"w" * 20 + b"\n"
        text = b"a,b\n" + b"1,x\n" * 20_000 + b"1,\\\\\n" + late
        notices = csvjet.read_csv(text, escape="\\", backend="cpu").notices
        assert any("dialect=postgres-text" in notice for notice in notices) == backslashes % 2
