"""The stages of the job: count, plan, read, assemble and commit."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path

from pyspark import RDD, SparkContext, SparkFiles

from umbel_spark.inputs import File, Split, divide
from umbel_spark.output import Directory
from umbel_spark.process import OWNERS, SIZE, Exit, Frame, Umbel

_PACKAGE = Path(__file__).parent


@dataclass(frozen=True)
class Job:
    """Methods that take splits or pieces run on the executors, each in one umbel process."""

    umbel: Umbel
    reader: Callable[[Split], Iterator[Frame]]
    output: Directory

    def run(self, spark: SparkContext, files: Sequence[File], tasks: int, sized: bool) -> Exit:
        """Build the filter, first counting its keys unless it is sized. Return umbel's report."""
        plan = self._plan([])  # refuses bad flags or a foreign directory before any work
        spark.addFile(self.umbel.path)  # Spark makes each copy executable
        if _PACKAGE.is_dir():  # otherwise it came in an archive, which Spark has shipped
            spark.addPyFile(_archive())
        splits = spark.parallelize(divide(files, tasks), tasks)
        if not sized:
            plan = self._plan(splits.flatMap(self._count).collect())
        return replace(self, umbel=self.umbel.with_flags("-n", str(plan[SIZE])))._build(splits, plan.get(OWNERS))

    def _plan(self, sketches: list[Frame]) -> dict[bytes, int]:
        frames, _ = self.umbel.call("plan", sketches + self.output.entries())
        return {frame.kind: frame.number for frame in frames}

    def _build(self, splits: "RDD[list[Split]]", owners: int | None) -> Exit:
        self.output.create()
        pieces = splits.flatMap(self._read)
        if owners:
            # Partitioning by the owner's own number is exact. A hash of it would leave some tasks idle.
            shuffled = pieces.keyBy(lambda piece: piece.number).partitionBy(owners, int).values()
            receipts = shuffled.mapPartitionsWithIndex(self._assemble).collect()
        else:
            receipts = self.output.apply(self.umbel.stream("assemble", pieces.collect()))
        changes, report = self.umbel.call("commit", receipts + self.output.entries())
        self.output.apply(changes)
        return report

    def _count(self, splits: list[Split]) -> Iterator[Frame]:
        return self._shipped().stream("count", chain.from_iterable(map(self.reader, splits)))

    def _read(self, splits: list[Split]) -> Iterator[Frame]:
        return self._shipped().stream("read", chain.from_iterable(map(self.reader, splits)))

    def _assemble(self, owner: int, pieces: Iterable[Frame]) -> list[Frame]:
        return self.output.apply(self._shipped().with_flags("--owner", str(owner)).stream("assemble", pieces))

    def _shipped(self) -> Umbel:
        return replace(self.umbel, path=SparkFiles.get(os.path.basename(self.umbel.path)))


@cache
def _archive() -> str:
    """Zip this package for the executors."""
    directory = tempfile.mkdtemp(prefix="umbel-spark-")
    atexit.register(shutil.rmtree, directory)
    return shutil.make_archive(f"{directory}/{_PACKAGE.name}", "zip", _PACKAGE.parent, _PACKAGE.name)
