"""Text and CSV files to frames.

Their bytes go to umbel untouched, where the CLI's own reader finds the keys. Spark's
readers differ from it over UTF-16, invalid UTF-8 and doubled quotes, and each
difference would be a false negative.
"""

import re
from collections.abc import Iterator

import pyarrow as pa

from umbel_spark import JobError
from umbel_spark.inputs import Split
from umbel_spark.process import DATA, FILE, Frame

_READ, _SCAN = 8 << 20, 64 << 10
# How gzip, zstd and UTF-16 begin. Such a file can only be decoded from its start.
_ENCODED = re.compile(rb"\x1f\x8b|\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18|\xff\xfe|\xfe\xff")


def frames(split: Split, has_columns: bool) -> Iterator[Frame]:
    with split.file.open() as file:
        # A quoted field may hold a line end, so only its first byte is a safe place to enter a CSV file.
        if not has_columns and not _ENCODED.match(file.read_at(4, 0)):
            start, end = _whole_lines(file, split)
        else:
            start, end = 0, split.file.size if split.start == 0 else 0
        if start == end:
            return
        yield Frame(FILE, start, [split.file.path.encode()])
        for at in range(start, end, _READ):
            size = min(_READ, end - at)
            if len(data := file.read_at(size, at)) < size:
                raise JobError(f"{split.file.path} shrank while the job ran")
            yield Frame(DATA, body=[data])
        yield Frame(DATA)


def _whole_lines(file: pa.NativeFile, split: Split) -> tuple[int, int]:
    """Move a split's ends forward to line feeds.

    Neighbours share that byte, so a later split opens with an empty line, and its
    first key is never taken for a byte order mark or a compressed file's magic.
    """
    start = _line_feed(file, split.start, split.end) if split.start else 0
    if start == split.end:
        return start, start
    return start, min(_line_feed(file, split.end, split.file.size) + 1, split.file.size)


def _line_feed(file: pa.NativeFile, start: int, end: int) -> int:
    """Return the offset of the first line feed in a range, or else its end."""
    for at in range(start, end, _SCAN):
        if (found := bytes(file.read_at(min(_SCAN, end - at), at)).find(b"\n")) >= 0:
            return at + found
    return end
