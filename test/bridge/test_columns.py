import pytest
from hypothesis import given
from hypothesis import strategies as st

from hg_bridge.protocols.columns import ColumnsDecoder
from hg_bridge.protocols.lines import MAX_LINE_BYTES

GOOD = b"512,498,0\n"


def decoded(*pieces):
    decoder = ColumnsDecoder()
    return [reading for piece in pieces for reading in decoder.feed(piece)], decoder.dropped


@pytest.mark.parametrize(
    "line", [b"5.5,-2,0", b"5.5;-2;0", b"5,5;-2;0", b"5.5\t-2\t0", b" 5.5  -2 0 ", b"+5.50, -2, 0,"]
)
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_any_separator_and_line_end(line, end):
    assert decoded((line + end) * 3) == ([(5.5, -2, 0)] * 2, 0)


@pytest.mark.parametrize(
    "bad",
    [
        b"512,498",
        b"512,498,0512,498,0",
        b"512,,0",
        b"nan,1,0",
        b"1e999,1,0",
        b"1_0,1,0",
        b"5\xff2,498,0",
        b"Bar v1.0",
        b"1" * 600,
    ],
    ids=lambda line: repr(line[:20]),
)
def test_a_bad_line_is_dropped_and_counted(bad):
    assert decoded(GOOD * 3 + bad + b"\n" + GOOD) == ([(512, 498, 0)] * 3, 1)


def test_the_first_line_may_be_cut_and_is_dropped():
    assert decoded(b"2,498,0\n" + GOOD) == ([(512, 498, 0)], 0)


def test_no_part_of_an_endless_line_is_taken_for_a_reading():
    assert decoded(GOOD * 2, *[b"7" * MAX_LINE_BYTES] * 1000, b" ", GOOD, GOOD) == (
        [(512, 498, 0)] * 2,
        1,
    )


@given(
    st.lists(st.sampled_from([GOOD, b"1,2\r\n", b"9" * 300]) | st.binary(max_size=9)),
    st.integers(1, 700),
)
def test_how_the_bytes_are_cut_changes_nothing(parts, size):
    data = b"".join(parts) + b"\n"
    whole = decoded(data)
    assert decoded(*(data[at : at + size] for at in range(0, len(data), size))) == whole
    assert decoded(*(bytes([byte]) for byte in data)) == whole
