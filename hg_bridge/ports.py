"""A port that never blocks. pyserial opens it; its own writes would spin while a display stalls."""

import errno
import os
import termios
from urllib.parse import urlsplit

import serial

from hg_common.errors import InputError, quote

_READ_BYTES = 4096
_CURES = {
    errno.ENOENT: "it does not exist; plug the device in, or correct the port in the rig file",
    errno.EACCES: "permission denied; join its group (usually dialout), and log in again",
    errno.EBUSY: "it is busy; close the program that has it, such as a serial monitor",
    errno.EWOULDBLOCK: "it is busy; close the program that has it, such as another hgsim",
    errno.ECONNREFUSED: "nothing listens there; start the program that forwards the port",
    errno.ENOTTY: "it is not a serial port; correct the port in the rig file",
}


class PortError(Exception):
    """The message gives the cause and, where there is one, the cure."""


def check_port_name(name: str) -> str:
    if "://" not in name:
        return name
    try:
        url = urlsplit(name)
        if url.scheme == "socket" and url.hostname and url.port:
            return name
    except ValueError:
        pass
    raise InputError(f"should be a device's path or socket://HOST:PORT, not {quote(name)}")


class SerialPort:
    def __init__(self, name: str, baud: int) -> None:
        self._name = name
        try:
            self._serial = serial.serial_for_url(name, baudrate=baud, timeout=0, exclusive=True)
        except (OSError, termios.error, ValueError) as error:
            raise PortError(f"cannot open {name}: {_cause(error)}") from None

    def fileno(self) -> int:
        return int(self._serial.fileno())

    def read(self) -> bytes:
        """Call when the port is readable."""
        try:
            if data := os.read(self.fileno(), _READ_BYTES):
                return data
        except BlockingIOError:
            return b""
        except OSError:
            pass
        raise self._lost()

    def write(self, data: bytes) -> int:
        """Returns how many bytes the port took."""
        try:
            return os.write(self.fileno(), data)
        except BlockingIOError:
            return 0
        except OSError:
            raise self._lost() from None

    def close(self) -> None:
        self._serial.close()

    def _lost(self) -> PortError:
        return PortError(f"lost {self._name}; plug it back in")


def _cause(error: BaseException) -> str:
    """pyserial wraps the system's error, and not always with its number."""
    for candidate in (error, error.__context__):
        if candidate and candidate.args and candidate.args[0] in _CURES:
            return _CURES[candidate.args[0]]
    return str(error)
