"""The output directory, on any of pyarrow's file systems."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from pyarrow import fs

from umbel_spark import JobError
from umbel_spark.inputs import locate
from umbel_spark.process import ENTRY, FILE, REMOVE, Frame


@dataclass(frozen=True)
class Directory:
    system: fs.FileSystem
    path: str

    @classmethod
    def at(cls, uri: str) -> "Directory":
        directory = cls(*locate(uri))
        if directory.system.get_file_info(directory.path).type == fs.FileType.File:
            raise JobError(f"{directory.path} is a file, and the job writes a directory of parts")
        return directory

    def create(self) -> None:
        self.system.create_dir(self.path)

    def entries(self) -> list[Frame]:
        """Say what is here. A subdirectory's name ends in a slash."""
        return [
            Frame(ENTRY, info.size or 0, [(info.base_name + ("" if info.is_file else "/")).encode()])
            for info in self.system.get_file_info(fs.FileSelector(self.path, allow_not_found=True))
        ]

    def apply(self, frames: Iterable[Frame]) -> list[Frame]:
        """Write and remove files as the frames say, in their order. Return the other frames."""
        frames, others = iter(frames), []
        for frame in frames:
            if frame.kind == FILE:
                self._write(frame.text(), takewhile(lambda data: any(data.body), frames))
            elif frame.kind == REMOVE:
                with suppress(FileNotFoundError):  # a duplicate task has just renamed it
                    self.system.delete_file(f"{self.path}/{frame.text()}")
            else:
                others.append(frame)
        return others

    def _write(self, name: str, data: Iterator[Frame]) -> None:
        # Under a name of its own first, so that a duplicate or dying task never
        # leaves a short file where a whole one stood.
        temporary = f"{self.path}/.part-{secrets.token_hex(8)}.tmp"
        try:
            with self.system.open_output_stream(temporary, compression=None) as file:
                for frame in data:
                    file.writelines(frame.body)
            self._sync(temporary)
            self.system.move(temporary, f"{self.path}/{name}")
        except BaseException:
            with suppress(OSError):
                self.system.delete_file(temporary)
            raise
        self._sync(self.path)

    def _sync(self, path: str) -> None:
        """Make a local file durable, as other file systems do when it is closed."""
        if isinstance(self.system, fs.LocalFileSystem):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
