"""Records and fields too long for one work-item give what they give on the CPU. The device itself
must settle those that are only long, and leaves the odd ones to the CPU."""

import os

import pytest

import csvjet

pytestmark = pytest.mark.filterwarnings("ignore::csvjet.Notice")
LONG = 150_000
# Enough for detection to make its guesses before it meets the long record.
START = b"n,text\n" + b'1,"a, b"\n' * 130_000
WORDS = "é word ".encode() * (LONG // 8)
DECLARED = {"types": {"n": int, "text": str}}

ON_THE_DEVICE = {
    "quoted lines": (b'2,"a\nb\n' + WORDS + b'"\n', {}),
    "doubled quotes": (b'2,"' + b'a ""b"" ' * (LONG // 8) + b'"\n', {}),
    "beside stray text": (b'2,"a"b\n3,"' + WORDS + b'"\n', {"quote": '"'}),
    "beside bad UTF-8": (b"2,\xff\n3," + WORDS + b"\n4,\xff\n", {}),
    **{
        f"bad UTF-8 at {at}": (b"2," + b"x" * at + b"\xc3x" + b"x" * (LONG - at) + b"\n", {})
        for at in (0, LONG // 2, LONG)
    },
    "words among numbers": (b"x" * LONG + b",a\n", {}),
    "words for a number": (b"x" * LONG + b",a\n", DECLARED),
    "too long for fixed": (b"2," + WORDS + b"\n", {"types": {"text": "fixed(9)"}}),
    "too many fields": (b"2," * LONG + b"\n", {}),
    "one field": (b"x" * LONG + b"\n", {}),
    "a comment": (b"#" + WORDS + b"\n", {"comment": "#"}),
}
ON_THE_CPU = {
    "stray text": (b'2,"' + WORDS + b'"b\n', {"quote": '"'}),
    "early stray text": (b'2,"a"' + WORDS + b"\n", {"quote": '"'}),
    "swallowed rows": (b'2,"a\n' + b"3,b\n" * (LONG // 4) + b'4,c"\n', {}),
    "digits": (b"0" * LONG + b"7,a\n", DECLARED),
    "spaces": (b"7" + b" " * LONG + b",a\n", DECLARED),
    "a blank record": (b" " * LONG + b"\n", {}),
    "empty lines": (b"\n" * LONG + b"2\n", {}),
}


def outcome(source, **options):
    try:
        table = csvjet.read_csv(source, on_error="skip", **options)
    except csvjet.DataError as error:
        return str(error), None
    return (table.to_arrow(), table.rejects.to_pydict(), table.notices), table.report


@pytest.mark.parametrize("name", [*ON_THE_DEVICE, *ON_THE_CPU])
def test_a_long_record(name):
    pytest.importorskip("pyarrow")
    if os.environ.get("CSVJET_OPENCL") == "no":
        pytest.skip("OpenCL is left out")
    record, options = ON_THE_DEVICE.get(name) or ON_THE_CPU[name]
    text = START + record + b"5,end\n"
    try:
        found, report = outcome(text, backend="opencl", threads=1, **options)
    except csvjet.DeviceError:
        if os.environ.get("CSVJET_OPENCL") == "yes":
            raise
        pytest.skip("there is no OpenCL device")
    assert found == outcome(text, backend="cpu", **options)[0]
    if report:
        assert (report.bytes_on_opencl < len(START) + len(record) - 100) == (name in ON_THE_CPU)
