"""List the input files, and divide them among tasks."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
from pyarrow import fs

from umbel_spark import JobError

# A task costs a process and, for a small filter, a partial, so tasks are as large as is
# comfortable to repeat after a failure, and smaller only to keep every core busy.
_LARGEST_TASK, _SMALLEST_TASK = 1 << 30, 4 << 20

# What the CLI leaves out of a directory: see bookkeeping in core/keyfile.
_BOOKKEEPING = re.compile(
    r"/(\.|_committed_|_started_"
    r"|(_SUCCESS|_temporary|_metadata|_common_metadata|_spark_metadata|__MACOSX|Thumbs\.db|desktop\.ini)(/|$))"
)


@dataclass(frozen=True)
class File:
    system: fs.FileSystem
    path: str
    size: int

    def open(self) -> pa.NativeFile:
        file = self.system.open_input_file(self.path)
        if file.size() != self.size:
            raise JobError(f"{self.path} changed while the job ran: it had {self.size} bytes, and has {file.size()}")
        return file

    def is_parquet(self) -> bool:
        # 0x15 opens the Thrift structure after the magic, which sets it apart from a line of text.
        with self.open() as file:
            return bool(file.read_at(5, 0) == b"PAR1\x15")


@dataclass(frozen=True)
class Split:
    """The lines or row groups of a file that start within a range of its bytes."""

    file: File
    start: int
    end: int


def locate(uri: str) -> tuple[fs.FileSystem, str]:
    """Return the file system of a URI or local path, and the path within it.

    Messages give that path and never the URI, which may hold a password.
    """
    if "://" not in uri:
        return fs.LocalFileSystem(), os.path.abspath(uri)
    system, path = fs.FileSystem.from_uri(uri)
    return system, path.rstrip("/")


def list_files(uris: Sequence[str]) -> list[File]:
    return [file for uri in uris for file in _files_at(uri) if file.size]


def _files_at(uri: str) -> Iterator[File]:
    system, path = locate(uri)
    info = system.get_file_info(path)
    if info.type == fs.FileType.NotFound:
        raise JobError(f"{path}: no such file or directory")
    if info.type == fs.FileType.File:
        yield File(system, path, info.size)
        return
    if info.type != fs.FileType.Directory:
        raise JobError(f"{path} is not a file or directory that executors can read")
    for info in sorted(system.get_file_info(fs.FileSelector(path, recursive=True)), key=lambda info: info.path):
        if info.is_file and not _BOOKKEEPING.search(info.path.removeprefix(path)):
            yield File(system, info.path, info.size)


def count_tasks(files: Sequence[File], cores: int) -> int:
    size = sum(file.size for file in files)
    return max(1, size // _LARGEST_TASK, min(cores, size // _SMALLEST_TASK))


def divide(files: Sequence[File], tasks: int) -> list[list[Split]]:
    """Lay the files end to end, and give each task an equal run of their bytes."""
    share = sum(file.size for file in files) // tasks + 1
    splits: list[list[Split]] = [[] for _ in range(tasks)]
    before = 0
    for file in files:
        start = 0
        while start < file.size:
            task = (before + start) // share
            end = min(file.size, (task + 1) * share - before)
            splits[task].append(Split(file, start, end))
            start = end
        before += file.size
    return splits
