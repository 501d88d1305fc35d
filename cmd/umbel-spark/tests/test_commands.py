"""The commands that people type, each in a Spark application of its own."""

import json
import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT, built_locally, contents, write_keys


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Run a script as if from the root of a checkout."""
    monkeypatch.chdir(tmp_path)
    for name in ".tools", "bench", "cmd", "dist":
        os.symlink(ROOT / name, name)
    env = {name: value for name, value in os.environ.items() if name not in ("SPARK_HOME", "PYSPARK_PYTHON")}
    return lambda script: subprocess.run(["sh", "-ec", script], env=env, capture_output=True, text=True, check=False)


def documented_example():
    """The first example of the job's manual, less its installation, and the report that it shows."""
    page = (ROOT / "docs/scale.md").read_text()
    return re.search(r"```sh\nmake build spark\n(.*?)```.*?```text\n(.*?)```", page, re.DOTALL).groups()


def test_the_documented_example(shell):
    script, report = documented_example()
    done = shell(script)
    assert done.returncode == 0, done.stdout + done.stderr
    assert report in done.stdout.replace(os.getcwd(), "...")
    assert contents("ids.bloom") == built_locally("ids.txt", "-n", "1M", "-p", "0.1%")


def test_spark_submit_exits_3_when_the_filter_is_overfull(shell):
    write_keys("keys", 30_000)
    done = shell(
        'PATH="$PWD/.tools/spark/bin:$PWD/dist:$PATH"\n'
        "spark-submit --master 'local[2]' cmd/umbel-spark/main.py keys -n 10k -o out"
    )
    assert done.returncode == 3, done.stdout + done.stderr
    assert "build again with -n 30000" in done.stdout
    assert contents("out") == built_locally("keys", "-n", "10k", status=3)


def test_the_benchmark_runs(shell):
    done = shell(f"'{sys.executable}' bench/spark/compare.py --keys 20000 --runs 1")
    assert done.returncode == 0, done.stderr
    sides = json.loads(done.stdout)["sides"]
    assert [side["name"] for side in sides] == ["umbel", "df.stat.bloomFilter", "umbel, shuffled"]
    assert all(0.005 < side["false_positive_rate"] < 0.015 for side in sides)
