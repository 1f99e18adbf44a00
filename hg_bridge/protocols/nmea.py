"""The framing of NMEA 0183."""

from functools import reduce
from operator import xor


def checksum(body: bytes) -> int:
    return reduce(xor, body, 0)


def sentence(*fields: object) -> bytes:
    body = ",".join(map(str, fields)).encode("ascii")
    return b"$%b*%02X\r\n" % (body, checksum(body))
