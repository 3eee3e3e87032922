"""to_tensor, beside exact arithmetic. These run as cuda_checks.py does."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import cuda_rig as rig
import numpy
import pytest
from cuda_checks import load, nothing_is_left_behind, on_a_gpu  # noqa: F401 (a fixture)
from cuda_rig import fetch

import csvjet
from csvjet._native import ArrayPointer, ArrowArray

FRACTION_BITS = {"float32": 23, "float64": 52, "float16": 10, "bfloat16": 7}
# Each dtype is a program of its own, which takes the mocks' device seconds to build.
FLOATS = list(FRACTION_BITS) if rig.IS_THOROUGH else ["float32"]
INTEGERS = ["int32", "int64", "uint8"] if rig.IS_THOROUGH else ["int32"]


def elements(tensor):
    if tensor.dtype != "bfloat16":
        return fetch(tensor)
    halves = rig.fetch_bytes(tensor._address, 2 * math.prod(tensor.shape)).view("uint16")
    return (halves.astype("uint32") << 16).view("float32").reshape(tensor.shape)


def nearest(value, dtype):
    """The float nearest to an exact value, or None if that is infinite."""
    if value is None or (isinstance(value, float) and not (math.isfinite(value) and value)):
        return math.nan if value is None else value
    limits = numpy.finfo("float32" if dtype == "bfloat16" else dtype)
    size = abs(Fraction(value))
    power = size.numerator.bit_length() - size.denominator.bit_length()
    power -= size < Fraction(2) ** power
    step = Fraction(2) ** (max(power, limits.minexp) - FRACTION_BITS[dtype])
    rounded = round(size / step) * step
    return math.copysign(rounded, value) if rounded < 2**limits.maxexp else None


def awkward_values(count):
    """By type: values of every size, many of them at or beside a tie."""
    pick = random.Random(5)

    def whole(bits):
        size = pick.randint(1, bits)
        tie = (pick.getrandbits(pick.choice([8, 11, 24, 53])) * 2 + 1) << pick.randrange(bits)
        return pick.choice([pick.getrandbits(size), tie, tie + 1, tie - 1]) % 2**bits

    def signed(bits):
        return pick.choice([-1, 1]) * whole(bits)

    def decimal(scale):
        return lambda: Decimal(f"{signed(126) * pick.choice([1, 5**scale]) % 10**38}e-{scale}")

    def real():
        return math.ldexp(signed(53), pick.choice([-1074, -170, -150, -60, -30, -10, 0, 90]))

    makers = {
        "bool": lambda: pick.random() < 0.5,
        **{f"int{bits}": lambda bits=bits: signed(bits - 1) for bits in (8, 16, 32, 64)},
        **{f"uint{bits}": lambda bits=bits: whole(bits) for bits in (8, 16, 32, 64)},
        "float64": real,
        "float32": lambda: math.ldexp(signed(24), pick.choice([-149, -40, -24, -3, 0])),
        **{f"decimal(38,{scale})": decimal(scale) for scale in (0, 2, 38)},
    }
    values = {name: [make() for _ in range(count)] for name, make in makers.items()}
    values["float64"] += [math.inf, -math.inf, math.nan, -0.0, -(2.0**63), 255.0, 65519.99]
    values["int64"] += [-(2**63), 2**63 - 1, -(2**31), 2**31 - 1]
    values["decimal(38,2)"] += [Decimal(-(2**63)), Decimal(2**63 - 1), Decimal("-0.01")]
    return values


def column_of(type_name, values):
    def spelled(value):
        return "NA" if value is None else f"{value:f}" if type(value) is Decimal else str(value)

    text = "\n".join(["x,y", *(f"{spelled(value)},0" for value in values)])
    return load(text.encode(), types={"x": type_name})


@pytest.mark.parametrize("dtype", FLOATS)
def test_floats_are_the_nearest(dtype):
    for type_name, values in awkward_values(150).items():
        fitting = [None, *(value for value in values if nearest(value, dtype) is not None)]
        found = elements(column_of(type_name, fitting).to_tensor("x", dtype))[:, 0].tolist()
        assert list(map(repr, found)) == [repr(nearest(value, dtype)) for value in fitting]


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_are_exact_or_an_error(dtype):
    limits = numpy.iinfo(dtype)

    def fits(value):
        return math.isfinite(value) and value == int(value) and limits.min <= value <= limits.max

    for type_name, values in awkward_values(100).items():
        fitting = [0, *filter(fits, values)] if type_name != "bool" else values
        assert fetch(column_of(type_name, fitting).to_tensor("x", dtype))[:, 0].tolist() == fitting
        misfits = [value for value in values if not fits(value)]
        for value in misfits if rig.IS_THOROUGH else misfits[-4:]:
            with pytest.raises(csvjet.DataError, match=f"index 1 does not fit {dtype}") as caught:
                column_of(type_name, [0, value, value]).to_tensor(["y", "x"], dtype)
            assert caught.value.column == "x"


@pytest.mark.parametrize("dtype", [*FLOATS, *INTEGERS])
@pytest.mark.parametrize(("rows", "width"), [(0, 3), (4500, 1), (700, 6), (70, 64), (130, 131)])
def test_every_element_finds_its_place(rows, width, dtype):
    expected = numpy.random.default_rng(1).integers(0, 256, (rows, width))
    names = [f"c{index}" for index in range(width)]
    text = "".join(",".join(map(str, row)) + "\n" for row in [names, *expected.tolist()])
    table = load(text.encode(), types=dict.fromkeys(names, "int16"))
    tensor = table.to_tensor(dtype=dtype)
    assert (tensor.shape, tensor.dtype) == ((rows, width), dtype)
    assert numpy.array_equal(elements(tensor), expected)
    order = random.Random(2).choices(range(width), k=width + 1)
    picked = table.to_tensor((names[index] for index in order), dtype)
    del table
    assert numpy.array_equal(elements(picked), expected[:, order])


def test_columns_from_more_allocations_than_one_launch_takes():
    """A large table has many allocations. Here the columns of small ones stand in for them."""
    others = [load(b"n\n%d\n%d\n" % (index, -index)) for index in range(19)]
    table = load(b",".join(b"c%d" % index for index in range(19)) + (b"\n" + b"0," * 18 + b"0") * 2)
    children = (ArrayPointer * len(others))(*(other._array.children[0] for other in others))
    table._array = ArrowArray.from_buffer_copy(table._array)
    table._array.children = children
    assert fetch(table.to_tensor()).tolist() == [list(range(19)), list(range(0, -19, -1))]


def test_what_a_matrix_refuses():
    text = b"n,gap,word,code,day,huge\n1,,a,b,1970-01-03,1e+39\n2,3,c,d,1969-12-31,0\n"
    table = load(text, types={"code": "fixed(1)"})
    for columns, dtype, kind, message in [
        (None, "float32", csvjet.UsageError, '"word": text'),
        (["code"], "uint8", csvjet.UsageError, '"code": text'),
        (["n", "gap"], "int32", csvjet.DataError, '"gap": it has nulls'),
        (["day"], "float32", csvjet.UsageError, '"day": float32 has too few digits'),
        (["huge"], "float32", csvjet.DataError, '"huge": the value at index 0 does not fit'),
        (["n"], "int8", csvjet.UsageError, "dtype: expected float32"),
        (["n"], None, csvjet.UsageError, "dtype: expected float32"),
        ([], "float32", csvjet.UsageError, "from 1 to"),
        (["absent"], "float32", KeyError, "absent"),
    ]:
        with pytest.raises(kind, match=message):
            table.to_tensor(columns, dtype)
    for dtype in (numpy.int32, numpy.dtype("int32")):
        assert fetch(table.to_tensor(["day", "n"], dtype)).tolist() == [[2, 1], [-1, 2]]


@on_a_gpu
@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_tensor_libraries_take_the_matrix(library):
    module = pytest.importorskip(library)
    table = load(b"a,b,c\n1,2.0,true\n3,4.0,false\n")
    for name in [*FLOATS, *INTEGERS]:
        if name == "bfloat16" and library == "cupy":
            continue
        tensor = table.to_tensor(dtype=getattr(module, name))
        for taken in (module.from_dlpack(tensor), module.asarray(tensor)):
            assert taken.dtype == getattr(module, name)
            assert taken.tolist() == [[1, 2, 1], [3, 4, 0]]
