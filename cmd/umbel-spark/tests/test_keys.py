"""Each kind of input gives the keys that the CLI finds in the same data."""

import gzip
import os
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import built_locally, contents, umbel, write_keys
from pyspark.sql import SparkSession

from umbel_spark import JobError, inputs, text

BOM = b"\xef\xbb\xbf"
AWKWARD = [
    b"NULL",
    b"007",
    b"\\N",
    b'"quoted"',
    b"caf\xe9",
    "日本語".encode(),
    b" padded ",
    b"#x",
    b"\xff\xfe!",
    b"\x1f\x8b!",
]


def same_as_cli(job, *args, cli=None, tasks=2):
    done = job(*args, "-n", "100k", "-o", "out", "--tasks", tasks)
    assert done.status == 0, done.message
    assert contents("out") == built_locally(*(cli or args), "-n", "100k")
    return done.message


def lines(name, count, end=b"\n"):
    return b"".join(b"%s-%d%s" % (name, i, end) for i in range(count))


@pytest.mark.parametrize("flags", [[], ["--trim"]])
def test_text_files_as_people_save_them(job, flags):
    files = {
        "marked": BOM + b"\r\n".join(AWKWARD) + b"\r\n \r\n\r\n" + lines(BOM + b"joined", 2000, b"\r\n") + b"no end",
        "cr": lines(b"cr", 3000, b"\r"),
        "utf16": lines(b"wide", 2000).decode().encode("utf-16"),
        "deep/er/packed.gz": gzip.compress(lines(b"gz", 20_000)),
        "packed.zst": pa.compress(lines(b"zst", 20_000), "zstd", asbytes=True),
        "_underscore": b"read\n",
        "empty": b"",
        "_SUCCESS": b"left out\n",
        ".hidden.crc": b"left out\n",
        "_temporary/0/part": b"left out\n",
    }
    for name, data in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(data)
    report = same_as_cli(job, "in", *flags, tasks=12)
    assert f"{2 if flags else 1} empty key" in report
    assert ("2 keys had space" in report) == (not flags)


def test_every_line_is_in_exactly_one_split(tmp_path):
    rng = random.Random(1)
    for _ in range(300):
        data = b"x" + bytes(rng.choices(b"ab\r\n", k=rng.randrange(40)))
        (tmp_path / "keys").write_bytes(data)
        files, joined = inputs.list_files([str(tmp_path / "keys")]), b""
        for task in inputs.divide(files, rng.randrange(1, 50)):
            for split in task:
                if frames := list(text.frames(split, has_columns=False)):
                    read = b"".join(piece for frame in frames[1:] for piece in frame.body)
                    joined += read[1:] if frames[0].number else read
        assert joined == data


def test_a_file_that_changes_after_the_listing_is_an_error(tmp_path):
    write_keys(tmp_path / "keys", 10)
    [[split]] = inputs.divide(inputs.list_files([str(tmp_path)]), 1)
    write_keys(tmp_path / "keys", 11)
    with pytest.raises(JobError, match="changed while the job ran"):
        list(text.frames(split, has_columns=False))


@pytest.mark.parametrize("flags", [["--column", " id "], ["--column", "2", "--trim"]])
def test_csv_files(job, flags):
    cells = [*AWKWARD[:3], *AWKWARD[4:], b'"say ""hi"""', b'"a,b"', b'""', b"", b'"back\\"']
    cells += [b'"line\nbreak\r\n%d"' % i for i in range(2000)]
    os.mkdir("in")
    Path("in/a.csv").write_bytes(BOM + b"n,ID\r\n" + b"".join(b"1,%s\r\n" % cell for cell in cells))
    Path("in/b.tsv").write_bytes(b"n\tid\n1\tin,a,tsv\n")
    assert "2 empty keys" in same_as_cli(job, "in", *flags, tasks=3)


def test_hash_count_lists(job):
    Path("leaks").write_text("".join(f"{i * 7919:040X}:{i}\r\n" for i in range(1000)))
    same_as_cli(job, "leaks", "--column", 1, "--delimiter", ":", "--keys", "hex")


@pytest.mark.parametrize(
    ("data", "flags"),
    [
        (b'id,n\na,1\n"never closed,2\n', ["--column", "id"]),
        (b"n,id\n1,a\n2\n", ["--column", "id"]),
        (b"n;id\n1;a\n", ["--column", "id"]),
        (b"1\n2\nthree\n", ["--keys", "int64"]),
        (gzip.compress(lines(b"key", 1000))[:-20], []),
    ],
    ids=["open quote", "short record", "wrong delimiter", "not a number", "cut archive"],
)
def test_malformed_text_is_the_error_that_the_cli_gives(job, tmp_path, data, flags):
    path = tmp_path / "bad"
    path.write_bytes(data)
    done = job(path, *flags, "-n", 100, "-o", "out")
    assert done.status == 2
    expected = umbel("build", path, *flags, "-o", "x", status=2)
    assert done.message == expected.strip().replace("umbel:", "umbel-spark:", 1)
    assert not os.listdir("out")


def write_columns(values, *types):
    """Share values out among Parquet files, one of each type, with small row groups."""
    os.mkdir("in")
    for i, kind in enumerate(types):
        keys = pa.array(values[i :: len(types)]).cast(kind, safe=False)
        pq.write_table(pa.table({"n": range(len(keys)), "Id": keys}), f"in/{i}.parquet", row_group_size=500)


@pytest.mark.parametrize("flags", [[], ["--trim"]])
def test_string_columns(job, flags):
    keys = [*AWKWARD, b"line\nbreak", b"  ", b"", None, None] + [b"key-%d" % i for i in range(5000)]
    write_columns(keys, pa.string(), pa.large_string(), pa.string_view())
    pq.write_table(pa.table({"id": pa.array(["a", None, "a"]).dictionary_encode()}), "in/dictionary.parquet")
    pq.write_table(pa.table({"id": pa.array([], pa.string())}), "in/empty.parquet")
    rows = [b'"%s"\n' % key.replace(b'"', b'""') for key in [b"id", b"a", *keys] if key]
    Path("keys.csv").write_bytes(b"".join(rows))
    report = same_as_cli(job, "in", "--column", "id", *flags, cli=["keys.csv", "--column", "id", *flags], tasks=5)
    assert f"Skipped 3 nulls and {2 if flags else 1} empty key" in report


def test_binary_columns_are_hex_keys(job):
    keys = [b" \n\0 "] + [random.Random(i).randbytes(4) for i in range(3000)]
    write_columns([*keys, None], pa.binary(), pa.binary(4))
    Path("keys").write_text("\n".join(key.hex() for key in keys))
    same_as_cli(job, "in", "--column", 2, cli=["keys", "--keys", "hex"])


def test_integer_columns_are_int64_keys(job):
    write_columns([*range(-128, 128), None], pa.int8(), pa.int16(), pa.int32(), pa.int64())
    pq.write_table(pa.table({"id": pa.array([2**64 - 1000, 2**63], pa.uint64())}), "in/unsigned.parquet")
    pq.write_table(pa.table({"id": pa.array([2**32 - 1], pa.uint32())}), "in/unsigned32.parquet")
    Path("keys").write_text("\n".join(map(str, [*range(-128, 128), 2**64 - 1000, 2**63, 2**32 - 1])))
    assert "1 null" in same_as_cli(job, "in", "--column", "id", cli=["keys", "--keys", "int64"])


def test_parquet_that_spark_wrote(job, spark):
    SparkSession(spark).range(0, 5000, numPartitions=3).selectExpr("cast(id as string)").write.parquet(
        "file:" + os.path.abspath("in")
    )
    Path("keys").write_text("\n".join(map(str, range(5000))))
    same_as_cli(job, "in", "--keys", "int64", cli=["keys", "--keys", "int64"])


def test_a_batch_of_long_keys_is_sent_in_several_frames(job):
    keys = [letter * (30 << 20) for letter in "abc"]
    pq.write_table(pa.table({"id": keys}), "in.parquet")
    Path("keys").write_text("\n".join(keys))
    same_as_cli(job, "in.parquet", cli=["keys"])


@pytest.mark.parametrize(
    ("columns", "flags", "message"),
    [
        ({"id": [1.5]}, [], "column 'id' holds double"),
        ({"id": [[1]]}, [], "cast it to a string, binary or integer column"),
        ({"a": [1], "b": [2]}, [], "choose a column with --column; it has 'a', 'b'"),
        ({"a": [1], "b": [2]}, ["--column", "c"], "no columns match 'c'"),
        ({"id": ["xyz"]}, ["--keys", "hex"], "in.parquet: column 'id'"),
        ({"id": [1]}, ["--keys", "text"], "the filter holds text keys"),
        ({"id": [b"12345678"]}, ["--keys", "int64"], "binary values are hex or text keys"),
        ({"id": ["x" * (66 << 20)]}, [], "longer than 64 MiB"),
    ],
)
def test_columns_that_are_not_keys_are_refused(job, columns, flags, message):
    pq.write_table(pa.table(columns), "in.parquet")
    done = job("in.parquet", *flags, "-n", 10, "-o", "out")
    assert done.status == 2
    assert message in done.message
    assert "Traceback" not in done.message


def test_files_that_disagree_are_refused(job):
    pq.write_table(pa.table({"id": [1]}), "numbers")
    pq.write_table(pa.table({"id": ["1"]}), "strings")
    Path("cut").write_bytes(Path("numbers").read_bytes()[:-1])
    pq.write_table(pa.table({"id": [0x4141414141414141]}), "damaged", compression="none", write_page_checksum=True)
    Path("damaged").write_bytes(Path("damaged").read_bytes().replace(b"AAAAAAAA", b"AAAABAAA", 1))
    write_keys("text", 10)
    for files, message in [
        (["numbers", "strings"], "strings: column 'id' holds string, unlike the first file's"),
        (["numbers", "cut"], "cut cannot be read as Parquet"),
        (["numbers", "damaged"], "damaged cannot be read as Parquet"),
        (["text", "numbers"], "numbers: the file is Parquet"),
    ]:
        done = job(*files, "-n", 10, "-o", "out")
        assert done.status == 2
        assert message in done.message


def test_no_keys_make_an_empty_filter(job):
    os.mkdir("in")
    assert job("in", "-o", "out").status == 0
    assert contents("out") == built_locally("in")
