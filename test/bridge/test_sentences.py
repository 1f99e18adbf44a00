from dataclasses import replace
from datetime import UTC, datetime

import pynmea2
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hg_bridge.protocols.gps import encode_fix, encode_fix_and_altitude
from hg_bridge.protocols.lk8ex1 import encode_lk8ex1
from hg_bridge.protocols.sample import FlightSample

SAMPLE = FlightSample(
    utc=datetime(2026, 7, 15, 11, 30, 5, tzinfo=UTC),
    live=True,
    latitude_deg=46.502057,
    longitude_deg=8.059463,
    altitude_m=1500.0,
    geoid_separation_m=48.0,
    groundspeed_ms=11.11,
    track_deg=245.0,
    vario_ms=1.5,
    pressure_pa=84556.0,
    temperature_c=12.0,
)


def parsed(lines):
    return [pynmea2.parse(line.decode(), check=True) for line in lines]


def test_the_sentences_byte_for_byte():
    assert encode_fix_and_altitude(SAMPLE) == [
        b"$GPRMC,113005.00,A,4630.1234,N,00803.5678,E,21.6,245.0,150726,,,A*6B\r\n",
        b"$GPGGA,113005.00,4630.1234,N,00803.5678,E,1,10,0.9,1500.0,M,48.0,M,,*58\r\n",
        b"$PGRMZ,4921,f,3*25\r\n",
    ]
    (line,) = encode_lk8ex1(SAMPLE)
    body, checksum = line.decode().strip("$\r\n").split("*")
    assert body == "LK8EX1,84556,99999,150,12,999,"
    assert int(checksum, 16) == pynmea2.NMEASentence.checksum(body)


@given(st.floats(-85, 85), st.floats(-180, 180), st.floats(0, 360))
@example(46.99999999, -7.99999999, 359.99)
def test_pynmea2_reads_back_any_position(latitude, longitude, track):
    sample = replace(SAMPLE, latitude_deg=latitude, longitude_deg=longitude, track_deg=track)
    rmc, gga = parsed(encode_fix(sample))
    for each in (rmc, gga):
        assert (each.latitude, each.longitude) == pytest.approx((latitude, longitude), abs=1e-6)
        assert float(each.lat[2:]) < 60 > float(each.lon[3:])
    assert rmc.true_course < 360
    assert rmc.datetime == SAMPLE.utc


def test_a_dead_simulator_gives_no_fix_and_no_vario():
    dead = replace(SAMPLE, live=False)
    rmc, gga = parsed(encode_fix_and_altitude(dead))
    assert (rmc.is_valid, gga.is_valid, len(rmc.data), len(gga.data)) == (False, False, 12, 14)
    assert encode_lk8ex1(dead) == []
