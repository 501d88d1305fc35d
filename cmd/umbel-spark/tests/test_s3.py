"""Input and output in an object store: a MinIO server on loopback."""

import os
import secrets
import socket
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import ROOT, built_locally, contents, write_keys
from pyarrow import fs

MINIO = ROOT / ".tools/minio/bin/minio"
PASSWORD = secrets.token_hex(16)


@pytest.fixture
def s3(tmp_path):
    """Return a function from a path in a new bucket to its URI."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    env = {"MINIO_ROOT_USER": "umbel", "MINIO_ROOT_PASSWORD": PASSWORD, "MINIO_BROWSER": "off", "MINIO_UPDATE": "off"}
    (tmp_path / "store/bucket").mkdir(parents=True)
    argv = [MINIO, "server", "--quiet", "--address", address, "--certs-dir", tmp_path / "certs", tmp_path / "store"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(argv, env={**env, "PATH": os.defpath, "HOME": str(tmp_path)}) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), direct.open(f"http://{address}/minio/health/cluster"):
                    break
                time.sleep(0.1)
            yield (
                lambda path: (
                    f"s3://umbel:{PASSWORD}@bucket/{path}?endpoint_override={address}&scheme=http&region=us-east-1"
                )
            )
        finally:
            server.kill()


def test_a_filter_is_built_and_replaced_in_s3(job, s3):
    for first, flags in [(0, []), (5000, ["--merge-limit", "1"])]:
        write_keys("keys", 5000, first)
        fs.copy_files(os.path.abspath("keys"), s3("in/keys"))
        done = job(s3("in"), "-o", s3("out"), "-n", "10k", "--parts", 8, "--tasks", 2, *flags)
        assert done.status == 0, done.message
        assert PASSWORD not in done.message

        copy = Path(f"copy-{first}").absolute()
        copy.mkdir()
        fs.copy_files(s3("out"), str(copy))
        assert contents(copy) == built_locally("keys", "-n", "10k", parts=8)
