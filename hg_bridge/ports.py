"""Ports that never block: serial, TCP and UDP.

pyserial is used only to open a serial port, since its writes busy-wait while a display stalls.
"""

import contextlib
import errno
import math
import os
import re
import select
import socket
import termios
import time
from abc import ABC, abstractmethod
from io import FileIO
from pathlib import Path
from urllib.parse import urlsplit

import serial

from hg_common.errors import InputError, quote

TOPIC = "topic://"
_SCHEMES = ("socket", "tcp-server", "udp", "udp-server")
_TOPIC_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
_READ_BYTES = 4096
_SEND_BUFFER_BYTES = 4096  # small, so that a display gets little stale data after a stall
_BACKLOG_BYTES = 256  # a longer queue in the driver is more than one round of lines
_CONNECT_S = 1.0
_REFUSALS_APART_S = 1.5  # another machine sends one a second
_CONTROL_MODES = 2  # the index of cflag in the result of tcgetattr
_LOOPBACK = "127.0.0.1"
_PTY = re.compile(r"/dev/(pts/|ttys)\d+")  # on Linux, and on macOS
_ADVICE = {
    errno.ENOENT: "it does not exist; plug the device in, or see `hgsim rig ports`",
    errno.EACCES: "permission denied; join its group (usually dialout or input), and log in again",
    errno.EBUSY: "it is busy; close the program that has it, such as a serial monitor",
    errno.EWOULDBLOCK: "it is busy; close the program that has it, such as another hgsim",
    errno.ENOTTY: "it is not a serial port; correct the port in the rig file",
    errno.ECONNREFUSED: "nothing listens there; start the program at the other end",
    errno.EADDRINUSE: "another program listens there; stop it, or choose another port",
    errno.EADDRNOTAVAIL: "that is no address of this machine; correct it, or use 0.0.0.0",
}


class PortError(InputError):
    """The message gives the cause and, where there is one, the cure."""


class Port(ABC):
    """An open port. Reads and writes raise PortError once it is disconnected."""

    @property
    def has_peer(self) -> bool:
        """False for a server that has no client."""
        return True

    @property
    def peer_address(self) -> object:
        """Where datagrams go. It changes when a server hears from another sender."""
        return None

    @property
    def has_backlog(self) -> bool:
        """Whether a driver holds lines that the device is not taking."""
        return False

    @property
    def is_refused(self) -> bool:
        """Whether the other end has lately answered that no program takes these datagrams."""
        return False

    @abstractmethod
    def read(self, timeout_s: float) -> bytes: ...

    @abstractmethod
    def write(self, data: bytes) -> int:
        """Returns how many bytes the port took."""

    def make_room(self, *, closing: bool) -> None:  # noqa: B027 (most ports have no buffer)
        """Make buffer space for the next lines to a stalled device. A line may be cut short."""

    @abstractmethod
    def close(self) -> None: ...


class StreamPort(Port):
    """A serial port, a socket or another file."""

    def __init__(self, name: str, stream: "serial.Serial | socket.socket | FileIO") -> None:
        self._name = name
        self._stream = stream
        self._drop_dtr_on_close(drop=False)

    def read(self, timeout_s: float) -> bytes:
        if not _readable(self._stream.fileno(), timeout_s):
            return b""
        with contextlib.suppress(OSError):
            try:
                if data := os.read(self._stream.fileno(), _READ_BYTES):
                    return data
            except BlockingIOError:
                return b""
        raise self._lost()

    def write(self, data: bytes) -> int:
        try:
            return os.write(self._stream.fileno(), data)
        except BlockingIOError:
            return 0
        except OSError:
            raise self._lost() from None

    @property
    def has_backlog(self) -> bool:
        with contextlib.suppress(OSError):
            return (
                isinstance(self._stream, serial.Serial)
                and self._stream.out_waiting > _BACKLOG_BYTES
            )
        return False

    def make_room(self, *, closing: bool) -> None:
        with contextlib.suppress(OSError, termios.error):
            if isinstance(self._stream, serial.Serial):
                self._stream.reset_output_buffer()
            elif closing and isinstance(self._stream, socket.socket):
                # TCP cannot discard queued data, so enlarge its buffer.
                self._stream.setsockopt(
                    socket.SOL_SOCKET, socket.SO_SNDBUF, 16 * _SEND_BUFFER_BYTES
                )

    def close(self) -> None:
        if isinstance(self._stream, socket.socket):
            # Closing with unread data would reset the connection, and lose what is still unsent.
            with contextlib.suppress(OSError):
                self._stream.recv(256 * _READ_BYTES)
        self._drop_dtr_on_close(drop=True)
        self._stream.close()

    def _drop_dtr_on_close(self, *, drop: bool) -> None:
        """Set whether closing drops DTR. An Arduino restarts for seconds when DTR rises again.

        Only an orderly close drops DTR. If the bridge is killed, the port can therefore be reopened
        for a safe line without restarting the board.
        """
        if isinstance(self._stream, serial.Serial):
            with contextlib.suppress(OSError, termios.error):
                modes = termios.tcgetattr(self._stream)
                modes[_CONTROL_MODES] &= ~termios.HUPCL
                modes[_CONTROL_MODES] |= termios.HUPCL * drop
                termios.tcsetattr(self._stream, termios.TCSANOW, modes)

    def _lost(self) -> PortError:
        cure = "plug it back in, or close another program that reads it"
        cure = "reconnecting" if is_network(self._name) else cure
        return PortError(f"lost {self._name}; {cure}")


class _TcpServer(StreamPort):
    """Serves one client. A new client replaces the old, which may have vanished without closing."""

    def __init__(self, name: str, address: tuple[str, int]) -> None:
        self._listener = socket.create_server(address, family=_family(address))
        self._listener.setblocking(False)
        self._client: Port | None = None
        super().__init__(name, self._listener)

    @property
    def has_peer(self) -> bool:
        return self._client is not None

    def read(self, timeout_s: float) -> bytes:
        if _readable(self._listener.fileno(), 0.0 if self._client else timeout_s):
            if self._client:  # have no peer for one read, so the next client gets no half line
                self._drop_client()
                return b""
            with contextlib.suppress(OSError):
                self._client = StreamPort(self._name, _configured(self._listener.accept()[0]))
            return b""
        try:
            return self._client.read(timeout_s) if self._client else b""
        except PortError:
            self._drop_client()
            return b""

    def write(self, data: bytes) -> int:
        try:
            return self._client.write(data) if self._client else 0
        except PortError:
            self._drop_client()
            return 0

    def make_room(self, *, closing: bool) -> None:
        if self._client:
            self._client.make_room(closing=closing)

    def close(self) -> None:
        self._drop_client()
        super().close()

    def _drop_client(self) -> None:
        if self._client:
            self._client.close()
        self._client = None


class _Udp(StreamPort):
    """A UDP client sends to its address. A server listens there and replies to the last sender."""

    def __init__(
        self, name: str, address: tuple[str, int], *, listens: bool, as_lines: bool, connected: bool
    ) -> None:
        family, *_, found = socket.getaddrinfo(*address, _family(address), socket.SOCK_DGRAM)[0]
        self._socket = socket.socket(family, socket.SOCK_DGRAM)
        self._listens, self._as_lines = listens, as_lines
        self._peer = None if listens else found
        self._refused_s = -math.inf
        self._sender_with_line_ends: object = None
        """The last sender seen to send line ends. Any other sender's datagram is a whole line."""
        super().__init__(name, self._socket)
        try:
            self._socket.setblocking(False)
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
            if listens:
                self._socket.bind(found)
            elif connected:
                self._socket.connect(found)
        except OSError:
            self.close()
            raise

    @property
    def has_peer(self) -> bool:
        return self._peer is not None

    @property
    def peer_address(self) -> object:
        return self._peer

    @property
    def is_refused(self) -> bool:
        return time.monotonic() - self._refused_s < _REFUSALS_APART_S

    def read(self, timeout_s: float) -> bytes:
        if not _readable(self._socket.fileno(), timeout_s):
            return b""
        try:
            data, sender = self._socket.recvfrom(_READ_BYTES)
        except ConnectionRefusedError:
            self._refused_s = time.monotonic()
            return b""
        except OSError:
            return b""
        if self._listens:
            self._peer = sender
        if b"\n" in data or b"\r" in data:
            self._sender_with_line_ends = sender
        lacks_an_end = self._as_lines and sender != self._sender_with_line_ends
        return data + b"\n" if lacks_an_end else data

    def write(self, data: bytes) -> int:
        try:
            return self._socket.sendto(data, self._peer) if self._peer else 0
        except BlockingIOError:
            return 0
        except ConnectionRefusedError:
            self._refused_s = time.monotonic()
            return len(data)
        except OSError as error:
            raise PortError(f"cannot send to {self._name}: {_cause(error)}") from None


def is_network(name: str) -> bool:
    return "://" in name


def is_pty(device: Path) -> bool:
    return bool(_PTY.fullmatch(str(device)))


def check_port_name(name: str) -> str:
    if name.startswith(TOPIC) and _TOPIC_NAME.fullmatch(name.removeprefix(TOPIC)):
        return name
    with contextlib.suppress(ValueError):
        if not is_network(name) or ((url := urlsplit(name)).scheme in _SCHEMES and url.port):
            return name
    schemes = ", ".join(f"{scheme}://" for scheme in _SCHEMES)
    raise InputError(
        f"should be a device's path, {TOPIC}NAME, or one of {schemes} with HOST:PORT, "
        f"not {quote(name)}"
    )


def open_port(name: str, baud: int, *, as_lines: bool = True, connected: bool = False) -> Port:
    """Open a serial or network port. A URL with no host means loopback.

    With `as_lines`, a datagram that has no line end is given one. A UDP client that is
    `connected` notices refusals, and hears from nobody else.
    """
    try:
        if not is_network(name):
            return StreamPort(name, serial.Serial(name, baud, timeout=0, exclusive=True))
        url = urlsplit(name)
        address = url.hostname or _LOOPBACK, url.port or 0
        if url.scheme == "socket":
            return StreamPort(name, _configured(socket.create_connection(address, _CONNECT_S)))
        if url.scheme == "tcp-server":
            return _TcpServer(name, address)
        listens = url.scheme == "udp-server"
        return _Udp(name, address, listens=listens, as_lines=as_lines, connected=connected)
    except (OSError, termios.error, ValueError) as error:
        raise cannot_open(name, error) from None


def cannot_open(name: str, error: BaseException) -> PortError:
    return PortError(f"cannot open {name}: {_cause(error)}")


def _family(address: tuple[str, int]) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address[0] else socket.AF_INET


def _configured(connection: socket.socket) -> socket.socket:
    connection.setblocking(False)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
    return connection


def _readable(descriptor: int, timeout_s: float) -> bool:
    """Wait until there is data. This uses select, since poll fails on terminals in macOS."""
    return bool(select.select([descriptor], [], [], max(0.0, timeout_s))[0])


def _cause(error: BaseException) -> str:
    """Advice for an error. pyserial wraps the OS error, and sometimes loses its errno."""
    for candidate in (error, error.__context__):
        if candidate and candidate.args and candidate.args[0] in _ADVICE:
            return _ADVICE[candidate.args[0]]
    return str(error)
