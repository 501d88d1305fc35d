"""A Parquet column to frames, whole Arrow buffers at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from umbel_spark import JobError
from umbel_spark.inputs import File, Split
from umbel_spark.process import BINARIES, COLUMN, INTEGERS, MAX_BODY, NULLS, STRINGS, Frame

# A batch of short keys stays in the processor's cache on its way to umbel.
_BATCH_ROWS = 16384
_ENCODINGS = {STRINGS: "text", BINARIES: "hex", INTEGERS: "int64"}


@dataclass(frozen=True)
class Column:
    """The column that holds the keys, as the first input file has it."""

    choice: str | None  # the value of --column
    kind: bytes  # of its frames

    @classmethod
    def find(cls, file: File, choice: str | None) -> "Column":
        with _open(file) as parquet:
            return cls(choice, _kind(file, _field(file, parquet.schema_arrow, choice)))

    @property
    def encoding(self) -> str:
        """The default of --keys."""
        return _ENCODINGS[self.kind]

    def frames(self, split: Split) -> Iterator[Frame]:
        with _open(split.file) as parquet:
            field = _field(split.file, parquet.schema_arrow, self.choice)
            if _kind(split.file, field) != self.kind:
                raise JobError(f"{split.file.path}: column {field.name!r} holds {field.type}, unlike the first file's")
            yield Frame(COLUMN, body=[f"{split.file.path}: column {field.name!r}".encode()])
            for group in _row_groups(parquet, split):
                for batch in parquet.iter_batches(_BATCH_ROWS, [group], [field.name], use_threads=False):
                    yield from self._keys(batch[field.name])

    def _keys(self, keys: pa.Array) -> Iterator[Frame]:
        # An unsigned number past 2^63 keeps its bits, as in the CLI.
        keys = keys.cast(pa.int64() if self.kind == INTEGERS else pa.large_binary(), safe=False)
        if keys.null_count:
            yield Frame(NULLS, keys.null_count)
            keys = keys.drop_null()
        if len(keys) == 0:
            return
        if self.kind == INTEGERS:
            yield Frame(INTEGERS, len(keys), [_values(keys)])
        else:
            yield from self._strings(keys)

    def _strings(self, keys: pa.Array) -> Iterator[Frame]:
        offsets = memoryview(keys.buffers()[1]).cast("q")[keys.offset :]
        data = memoryview(keys.buffers()[2])[offsets[0] : offsets[len(keys)]]
        if len(keys) > 1 and 4 * len(keys) + len(data) > MAX_BODY:
            yield from self._strings(keys[: len(keys) // 2])
            yield from self._strings(keys[len(keys) // 2 :])
        else:
            yield Frame(self.kind, len(keys), [_values(pc.binary_length(keys).cast(pa.uint32())), data])


def _values(numbers: pa.Array) -> memoryview:
    width = numbers.type.byte_width
    return memoryview(numbers.buffers()[1].slice(width * numbers.offset, width * len(numbers)))


@contextmanager
def _open(file: File) -> Iterator[pq.ParquetFile]:
    """Open a file, and put its name in any error from reading it."""
    try:
        with file.open() as opened:
            yield pq.ParquetFile(opened, page_checksum_verification=True)
    except (OSError, pa.ArrowException) as error:
        raise JobError(f"{file.path} cannot be read as Parquet: {error}") from error


def _row_groups(parquet: pq.ParquetFile, split: Split) -> range:
    """Give each split a share of the row groups in proportion to its bytes."""
    groups, size = parquet.num_row_groups, split.file.size
    return range((groups * split.start + size // 2) // size, (groups * split.end + size // 2) // size)


def _field(file: File, schema: pa.Schema, choice: str | None) -> pa.Field:
    """Find a column as the CLI does: by number, or by name whatever its case and surrounding space."""
    if choice is None:
        found = list(schema)
    elif choice.isdecimal():
        found = [field for number, field in enumerate(schema, 1) if number == int(choice)]
    else:
        found = [field for field in schema if field.name.strip().casefold() == choice.strip().casefold()]
    if len(found) != 1:
        problem = (
            "choose a column with --column" if choice is None else f"{len(found) or 'no'} columns match {choice!r}"
        )
        raise JobError(f"{file.path}: {problem}; it has {', '.join(map(repr, schema.names))}")
    return found[0]


def _kind(file: File, field: pa.Field) -> bytes:
    values = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
    if pa.types.is_integer(values):
        return INTEGERS
    if values in (pa.string(), pa.large_string(), pa.string_view()):
        return STRINGS
    if values in (pa.binary(), pa.large_binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(values):
        return BINARIES
    raise JobError(
        f"{file.path}: column {field.name!r} holds {field.type}, which has no one spelling as a key; "
        "cast it to a string, binary or integer column"
    )
