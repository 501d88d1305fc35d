"""Time the Spark job beside df.stat.bloomFilter, and print the figures as one JSON object.

Both sides read the same Parquet files, which Spark wrote with its defaults, in the same
warm local session with a task slot for each core, and take turns. The job's time includes
writing and syncing its 64 parts. The peer's ends with its filter in the driver's memory.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from pyspark import SparkContext
from pyspark.sql import DataFrame, SparkSession

sys.path.insert(0, str(Path(__file__).parents[2] / "cmd" / "umbel-spark"))
from umbel_spark import cli

ABSENT = 1_000_000  # IDs that measure the false-positive rate
PRESENT = 100_000  # and that must all be found

# Distinct, random-looking IDs as functions of a row's number.
IDS = {
    "int64": "xxhash64(id)",
    "uuid": "concat_ws('-', left(md5, 8), substr(md5, 9, 4), substr(md5, 13, 4), substr(md5, 17, 4), right(md5, 12))",
}


class Ours:
    """The job, as spark-submit would run it."""

    def __init__(self, name: str, args: argparse.Namespace, scratch: Path, *flags: str) -> None:
        self.name, self.umbel, self.output = name, args.umbel, scratch / name
        self.argv = [str(scratch / "ids"), "-o", str(self.output), "--umbel", args.umbel, *flags]
        self.argv += ["-n", str(args.keys), "-p", str(args.rate)]

    def build(self) -> None:
        status, report = cli.run(SparkContext.getOrCreate(), cli.parse(self.argv))
        if status != 0:
            sys.exit(report)

    def bits(self) -> int:
        return 8 * sum(part.stat().st_size for part in self.output.glob("part-*"))

    def count(self, ids: DataFrame) -> int:
        return count_found(ids, self.umbel, str(self.output))


class Peer:
    """Spark's own filter, through the JVM, as PySpark has no wrapper for it."""

    name = "df.stat.bloomFilter"

    def __init__(self, spark: SparkSession, args: argparse.Namespace, scratch: Path) -> None:
        self.spark, self.args, self.scratch = spark, args, scratch
        self.filter: Any = None
        spark.conf.set("spark.sql.optimizer.runtime.bloomFilter.maxNumItems", 1 << 40)
        spark.conf.set("spark.sql.optimizer.runtime.bloomFilter.maxNumBits", 1 << 40)

    def build(self) -> None:
        ids = self.spark.read.parquet(str(self.scratch / "ids"))
        self.filter = ids._jdf.stat().bloomFilter("id", self.args.keys, self.args.rate)

    def bits(self) -> int:
        return int(self.filter.bitSize())

    def count(self, ids: DataFrame) -> int:
        # umbel reads Spark's files, and a call into the JVM for each ID would take a minute.
        saved = str(self.scratch / "peer")
        stream = self.spark._jvm.java.io.BufferedOutputStream(self.spark._jvm.java.io.FileOutputStream(saved))
        self.filter.writeTo(stream)
        stream.close()
        return count_found(ids, self.args.umbel, saved, "--keys", "text" if self.args.ids == "uuid" else "int64")


def count_found(ids: DataFrame, umbel: str, *args: str) -> int:
    lines = "\n".join(map(str, ids.toArrow()["id"].to_pylist()))
    check = subprocess.run([umbel, "check", "-c", *args], input=lines, text=True, stdout=subprocess.PIPE, check=False)
    return int(check.stdout)


def make_ids(spark: SparkSession, kind: str, first: int, count: int) -> DataFrame:
    rows = spark.range(first, first + count).selectExpr("id", "md5(string(id)) AS md5")
    return rows.selectExpr(f"{IDS[kind]} AS id")


def compare(spark: SparkSession, args: argparse.Namespace, scratch: Path) -> dict[str, Any]:
    make_ids(spark, args.ids, 0, args.keys).write.parquet(str(scratch / "ids"))
    sides: list[Ours | Peer] = [
        Ours("umbel", args, scratch),
        Peer(spark, args, scratch),
        Ours("umbel, shuffled", args, scratch, "--merge-limit", "1"),
    ]
    seconds: dict[str, list[float]] = {side.name: [] for side in sides}
    for _ in range(1 + args.runs):  # the first warms the JVM and the Python workers
        for side in sides:
            start = time.perf_counter()
            side.build()
            seconds[side.name].append(round(time.perf_counter() - start, 3))

    present = min(PRESENT, args.keys)
    figures = []
    for side in sides:
        if side.count(make_ids(spark, args.ids, args.keys - present, present)) != present:
            sys.exit(f"{side.name} misses IDs that were added")
        figures.append(
            {
                "name": side.name,
                "seconds": seconds[side.name][1:],
                "first_run_seconds": seconds[side.name][0],
                "bits_per_key": round(side.bits() / args.keys, 3),
                "false_positive_rate": side.count(make_ids(spark, args.ids, args.keys, ABSENT)) / ABSENT,
            }
        )
    return {"keys": args.keys, "ids": args.ids, "rate": args.rate, "sides": figures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--umbel", default="dist/umbel")
    parser.add_argument("--keys", type=int, default=20_000_000)
    parser.add_argument("--rate", type=float, default=0.01)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--ids", choices=IDS, default="uuid")
    parser.add_argument("--dir", help="where to put scratch files")
    args = parser.parse_args()

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.memory": "4g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.shuffle.compress": "false",  # as the job sets it; neither side's bytes compress
    }
    with (
        tempfile.TemporaryDirectory(dir=args.dir) as scratch,
        SparkSession.builder.master("local[*]").config(map=settings).getOrCreate() as spark,
    ):
        print(json.dumps(compare(spark, args, Path(scratch).absolute())))


if __name__ == "__main__":
    main()
