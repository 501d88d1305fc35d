"""Flags and exit status."""

import argparse
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext

from umbel_spark import JobError, inputs, parquet, text
from umbel_spark.job import Job
from umbel_spark.output import Directory
from umbel_spark.process import Exit, Frame, Umbel

# Flags that go to umbel as they were typed, so that it alone says what they mean.
_PASSED_ON = {
    "-n": ("KEYS", "distinct keys to size for, such as 10B; without it, a first pass counts them"),
    "-p": ("RATE", "false-positive rate (1%%)"),
    "--parts": ("N", "parts to write (64)"),
    "--seed": ("N", "seed of the hash (0)"),
    "--layout": ("LAYOUT", "line or page (by default the rate chooses)"),
    "--keys": ("KIND", "text, hex, int64, int32 or utf16 (text; for Parquet, by the column's type)"),
    "--column": ("NAME|NUMBER", "the column of a CSV or Parquet file that holds the keys"),
    "--delimiter": ("C", "what separates the columns of a CSV file"),
    "--merge-limit": ("SIZE", "most bytes of full-size partials to OR on the driver; past it, shuffle (128MiB)"),
}


def main(argv: Sequence[str]) -> int:
    """Run the job in a Spark application of its own, and return the exit status that the CLI would."""
    args = parse(argv)
    with SparkContext(conf=SparkConf().set("spark.shuffle.compress", "false")) as spark:  # hashes do not shrink
        status, report = run(spark, args)
    print(report, file=sys.stderr)  # after Spark's own last words
    return status


def run(spark: SparkContext, args: argparse.Namespace) -> Exit:
    """Run the job, and return its report or its error."""
    try:
        return _build(spark, args)
    except (JobError, OSError, pa.ArrowException) as error:
        return Exit(2, f"umbel-spark: {error}")
    except Py4JJavaError as error:
        return Exit(2, f"umbel-spark: {_cause(error)}")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="spark-submit main.py",
        description="Build a partitioned Umbel filter from text, CSV or Parquet files.",
        epilog="example: spark-submit main.py s3://data/ids -n 10B -p 0.1% -o s3://data/filter",
        allow_abbrev=False,
    )
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file or directory, as a path or URI")
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the directory to write")
    for flag, (metavar, meaning) in _PASSED_ON.items():
        parser.add_argument(flag, dest=flag, metavar=metavar, help=meaning)
    parser.add_argument("--trim", action="store_true", help="drop white space around each key")
    parser.add_argument("--tasks", type=int, metavar="N", help="tasks that read (one for each core or GiB of input)")
    parser.add_argument("--umbel", default="umbel", metavar="PATH", help="the binary to ship (umbel, from PATH)")
    return parser.parse_args(argv)


def _build(spark: SparkContext, args: argparse.Namespace) -> Exit:
    binary = shutil.which(args.umbel)
    if binary is None:
        raise JobError(f"{args.umbel} is not a program: give the path of the umbel binary with --umbel")
    output = Directory.at(args.output)
    files = inputs.list_files(args.inputs)
    given = {flag: value for flag in _PASSED_ON if (value := getattr(args, flag)) is not None}
    reader = _reader(files, given)

    tasks = inputs.count_tasks(files, spark.defaultParallelism) if args.tasks is None else args.tasks
    flags = [*chain(*given.items()), "--output", output.path, "--tasks", str(tasks), f"--trim={args.trim}"]
    job = Job(Umbel(os.path.abspath(binary), flags), reader, output)
    return job.run(spark, files, tasks, sized="-n" in given)


def _reader(files: Sequence[inputs.File], flags: dict[str, str]) -> Callable[[inputs.Split], Iterator[Frame]]:
    """Choose a reader by the first file. A Parquet column's type becomes the default of --keys."""
    if not files or not files[0].is_parquet():
        return partial(text.frames, has_columns="--column" in flags)
    if "--delimiter" in flags:
        raise JobError(f"{files[0].path} is Parquet, which has no --delimiter")
    column = parquet.Column.find(files[0], flags.pop("--column", None))
    flags.setdefault("--keys", column.encoding)
    return column.frames


def _cause(error: Py4JJavaError) -> str:
    """Find a task's own message in Spark's account of its failure."""
    account = str(error.java_exception.getMessage())
    found = re.search(r"^(?:\S+\.)?JobError: (.*)", account, re.MULTILINE)
    return found[1] if found else account
