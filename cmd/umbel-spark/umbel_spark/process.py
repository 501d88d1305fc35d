"""Run the hidden `umbel spark` subcommands, which read and write frames.

core/bulk/remote_frame.go specifies the frames.
"""

import struct
import subprocess
import tempfile
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, NamedTuple

from umbel_spark import JobError

# The kinds of frame that this side makes or looks into.
FILE, DATA, COLUMN = b"F", b"D", b"C"
STRINGS, BINARIES, INTEGERS, NULLS = b"S", b"B", b"I", b"N"
ENTRY, REMOVE, SIZE, OWNERS, END = b"L", b"X", b"Z", b"O", b"E"

MAX_BODY = 65 << 20
OVERFULL = 3  # the exit status for a filter that is whole, but misses its rate

_HEADER = struct.Struct("<cQI")


class Frame(NamedTuple):
    """One message. Its body is in pieces, so that Arrow's buffers are sent without a copy."""

    kind: bytes
    number: int = 0
    body: Sequence[bytes | memoryview] = ()

    def text(self) -> str:
        return b"".join(self.body).decode()


class Exit(NamedTuple):
    """How a process ended."""

    status: int
    message: str


@dataclass(frozen=True)
class Umbel:
    """The binary, and the flags that describe the job to each of its subcommands."""

    path: str
    flags: Sequence[str]

    def with_flags(self, *flags: str) -> "Umbel":
        return Umbel(self.path, [*self.flags, *flags])

    def stream(self, command: str, frames: Iterable[Frame]) -> Generator[Frame, None, Exit]:
        """Feed frames to one process, and yield its own. Raise unless both streams were whole."""
        argv = [self.path, "spark", command, *self.flags]
        # A second thread feeds the process, and its messages go to a file, so no pipe can fill up.
        with (
            tempfile.TemporaryFile() as messages,
            subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=messages) as process,
            ThreadPoolExecutor(1) as thread,
        ):
            assert process.stdin and process.stdout
            feeder = thread.submit(_send, frames, process.stdin)
            try:
                whole = yield from _receive(process.stdout)
                status = process.wait()
            finally:
                process.kill()
            feeder.result()  # its error is the cause of any that umbel reports
            messages.seek(0)
            message = messages.read().decode(errors="replace").strip()
        if not whole or status not in (0, OVERFULL):
            how = f"ended with status {status}" if status else "cut its output short"
            raise JobError(message.removeprefix("umbel: ") or f"umbel spark {command} {how}")
        return Exit(status, message)

    def call(self, command: str, frames: Iterable[Frame]) -> tuple[list[Frame], Exit]:
        """Run a process to its end."""
        stream, received = self.stream(command, frames), []
        while True:
            try:
                received.append(next(stream))
            except StopIteration as end:
                return received, end.value


def _send(frames: Iterable[Frame], pipe: IO[bytes]) -> None:
    # A broken pipe means that umbel has stopped, and its exit status says why.
    with suppress(BrokenPipeError), pipe:
        for kind, number, body in frames:
            pipe.write(_HEADER.pack(kind, number, sum(map(len, body))))
            pipe.writelines(body)
        pipe.write(_HEADER.pack(END, 0, 0))


def _receive(pipe: IO[bytes]) -> Generator[Frame, None, bool]:
    """Yield frames, and return whether the stream reached its end frame."""
    while len(header := pipe.read(_HEADER.size)) == _HEADER.size:
        kind, number, size = _HEADER.unpack(header)
        if size > MAX_BODY:
            raise JobError("the program given as --umbel does not answer as umbel does")
        if kind == END:
            return True
        if len(body := pipe.read(size)) < size:
            break
        yield Frame(kind, number, (body,))
    return False
