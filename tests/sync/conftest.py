"""A programme to test with, and real servers for its drop, on loopback alone."""

import getpass
import json
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from store.sync.settings import SyncSettings
from tests.conftest import program
from tests.sync.computers import programme

LOOPBACK = "127.0.0.1"


@pytest.fixture
def sites(tmp_path):
    return programme(tmp_path, 2)


def free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)
        ]


@contextmanager
def serving(command, port, folder):
    with (
        (folder / "log").open("wb") as log,
        psutil.Popen(command, stdout=log, stderr=log, cwd=folder) as server,
    ):
        try:
            deadline_s = time.monotonic() + 120
            while port not in {
                each.laddr.port for each in server.net_connections() if each.status == "LISTEN"
            }:
                assert server.poll() is None and time.monotonic() < deadline_s, (folder / "log").read_bytes()
                time.sleep(0.1)
            assert {each.laddr.ip for each in server.net_connections()} == {LOOPBACK}
            yield
        finally:
            server.kill()


def ssh_key(path):
    """Make a key pair and return its fingerprint, as OpenSSH itself prints it."""
    keygen = program("ssh-keygen")
    subprocess.run([keygen, "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return subprocess.check_output([keygen, "-l", "-f", path], encoding="utf-8").split()[1]


@pytest.fixture(scope="session")
def sftp_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sshd")
    (port,) = free_ports(1)
    host_key = ssh_key(folder / "host")
    ssh_key(folder / "user")
    (folder / "config").write_text(
        f"ListenAddress {LOOPBACK}:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
        "PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nDisableForwarding yes\n"
        "Subsystem sftp internal-sftp\nForceCommand internal-sftp\n",
        encoding="utf-8",
    )
    with serving([program("sshd"), "-D", "-e", "-f", folder / "config"], port, folder):
        drop = f"sftp://{getpass.getuser()}@{LOOPBACK}:{port}{folder}"
        yield SyncSettings(drop, str(folder / "user"), sftp_host_key=host_key)


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    import botocore.session

    folder = tmp_path_factory.mktemp("weed")
    secret = secrets.token_hex(16)
    (folder / "secret").write_text(secret + "\n", encoding="utf-8")
    identity = {"name": "kiosk", "credentials": [{"accessKey": "kiosk", "secretKey": secret}]}
    identity["actions"] = ["Admin", "Read", "List", "Write"]
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}), encoding="utf-8")
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = free_ports(len(names))
    command = [
        *(program("weed"), "server", f"-dir={folder}", f"-ip={LOOPBACK}", f"-ip.bind={LOOPBACK}"),
        *(
            "-master.telemetry=false",
            "-master.electionTimeout=500ms",
            "-master.volumeSizeLimitMB=64",
            "-volume.max=32",
            "-volume.minFreeSpace=0",
        ),
        *("-s3", "-s3.config=s3.json", f"-s3.ip.bind={LOOPBACK}", "-s3.port.iceberg=0"),
        *("-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"),
        *(f"-{name}={port}" for name, port in zip(names, ports, strict=True)),
    ]
    endpoint = f"http://{LOOPBACK}:{ports[0]}"
    with serving(command, ports[0], folder):
        client = botocore.session.Session().create_client(
            "s3",
            "us-east-1",
            endpoint_url=endpoint,
            aws_access_key_id="kiosk",
            aws_secret_access_key=secret,
            config=botocore.config.Config(defaults_mode="legacy"),
        )
        client.create_bucket(Bucket="screening")
        yield SyncSettings(
            "s3://screening", str(folder / "secret"), s3_endpoint=endpoint, s3_access_key="kiosk"
        )
    for name, port in zip(names, ports, strict=True):  # it puts these in /tmp, whatever it is told
        Path(f"/tmp/seaweedfs-{name.partition('.')[0]}-grpc-{port}.sock").unlink(missing_ok=True)
