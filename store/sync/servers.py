"""Drops on a server. Each uses the address and credentials in the settings, and never looks for others."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from fsspec import AbstractFileSystem

from store.sync.envelope import LARGEST_BUNDLE_BYTES
from store.sync.settings import SyncSettings
from store.types.messages import UserError

if TYPE_CHECKING:
    import paramiko

TIMEOUT_S = 30


@contextmanager
def sftp(settings: SyncSettings) -> Iterator[tuple[AbstractFileSystem, str]]:
    _require_extra("sftp", "paramiko")
    _require_settings(key_file=settings.key_file, sftp_host_key=settings.sftp_host_key)
    import paramiko
    from fsspec.implementations.sftp import SFTPFileSystem

    class PinnedHostKey(paramiko.MissingHostKeyPolicy):  # type: ignore[misc]
        def missing_host_key(self, client: paramiko.SSHClient, hostname: str, key: paramiko.PKey) -> None:
            if key.fingerprint != settings.sftp_host_key.strip():
                client.close()
                raise UserError(
                    "The server showed the host key {key}, which is not sftp_host_key in kiosk.toml; "
                    "ask whoever runs the server before you change it.",
                    key=key.fingerprint,
                )

    class Pipelined(SFTPFileSystem):  # type: ignore[misc]
        """Paramiko otherwise waits for the server after every 32 KB, which is slow on a distant line."""

        def _open(self, path: str, mode: str, **options: object) -> paramiko.SFTPFile:
            file = self.ftp.open(path, mode)
            if mode == "rb":
                file.prefetch(min(file.stat().st_size, LARGEST_BUNDLE_BYTES))
            else:
                file.set_pipelined()
            return file

    host, port, user, path = _sftp_address(settings.drop)
    key = _ssh_key(Path(settings.key_file).expanduser())
    try:
        files = Pipelined(
            host,
            port=port,
            username=user,
            pkey=key,
            host_key_policy=PinnedHostKey(),
            allow_agent=False,
            look_for_keys=False,
            timeout=TIMEOUT_S,
            skip_instance_cache=True,
        )
        with files.client:
            files.ftp.get_channel().settimeout(TIMEOUT_S)
            yield files, path
    except (paramiko.SSHException, paramiko.SFTPError, EOFError, OSError) as error:
        raise _server_fault(error) from error


@contextmanager
def s3(settings: SyncSettings) -> Iterator[tuple[AbstractFileSystem, str]]:
    _require_extra("s3", "s3fs")
    # Without all three, the S3 library would search for credentials, in the end at a cloud metadata address.
    _require_settings(
        s3_endpoint=settings.s3_endpoint, s3_access_key=settings.s3_access_key, key_file=settings.key_file
    )
    secret = Path(settings.key_file).expanduser().read_text(encoding="utf-8-sig", errors="replace").strip()
    if not (secret and secret.isascii() and secret.isprintable()):
        raise UserError("{path} must hold the S3 secret key alone, as plain text.", path=settings.key_file)
    if not settings.s3_endpoint.startswith(("https://", "http://")):
        raise UserError("s3_endpoint must start with https://; correct it in kiosk.toml.")
    from aiohttp import ClientError as HttpError
    from botocore.exceptions import BotoCoreError, ClientError
    from s3fs import S3FileSystem

    class Bucket(S3FileSystem):  # type: ignore[misc]
        def makedirs(self, path: str, exist_ok: bool) -> None:
            """S3 has no folders, and a mistyped bucket must not be made."""

        def mv(self, old: str, new: str) -> None:
            """The library's own would read brackets and stars in a name as a pattern."""
            self.cp_file(old, new)
            self.rm_file(old)

    files = Bucket(
        key=settings.s3_access_key,
        secret=secret,
        endpoint_url=settings.s3_endpoint,
        client_kwargs={"region_name": settings.s3_region},
        config_kwargs={
            "defaults_mode": "legacy",  # "auto", from the environment, would query the metadata address
            "connect_timeout": TIMEOUT_S,
            "read_timeout": TIMEOUT_S,
            "retries": {"total_max_attempts": 2},
        },
        session=_s3_session(),
        use_listings_cache=False,
        skip_instance_cache=True,
    )
    path = settings.drop.partition("://")[2]
    try:
        files.call_s3("list_objects_v2", Bucket=path.partition("/")[0], MaxKeys=1)
        yield files, path
    except (BotoCoreError, ClientError, HttpError, OSError) as error:
        raise _server_fault(error) from error


@cache
def _s3_session() -> object:
    """Each new one reads the whole description of the S3 API again."""
    from aiobotocore.session import AioSession  # type: ignore[import-untyped]

    return AioSession()


CONNECTORS = {"sftp": sftp, "s3": s3}


def _sftp_address(drop: str) -> tuple[str, int, str, str]:
    try:
        url = urlsplit(drop)
        if url.hostname and url.username and url.path:
            return url.hostname, url.port or 22, unquote(url.username), unquote(url.path)
    except ValueError:
        pass
    raise UserError("Write the drop in kiosk.toml as sftp://user@host/folder.")


def _ssh_key(path: Path) -> "paramiko.PKey":
    import paramiko

    try:
        return paramiko.PKey.from_path(path)
    except (ValueError, TypeError, paramiko.SSHException, paramiko.UnknownKeyType) as error:
        raise UserError("{path} must be an SSH private key with no passphrase.", path=str(path)) from error


def _require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        raise UserError("This drop needs an extra; install fieldgaze[{extra}].", extra=extra)


def _require_settings(**values: str) -> None:
    if absent := [key for key, value in values.items() if not value.strip()]:
        raise UserError("This drop needs {keys} under [sync] in kiosk.toml.", keys=", ".join(absent))


def _server_fault(error: Exception) -> UserError:
    return UserError(
        "The drop's server could not be used ({cause}); nothing is lost, so check the network and "
        "[sync] in kiosk.toml and sync again.",
        cause=" ".join(str(error).split()).rstrip(".") or type(error).__name__,
    )
