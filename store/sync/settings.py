"""The `[sync]` part of kiosk.toml."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SyncSettings:
    drop: str = ""  # a folder, sftp://user@host:port/folder or s3://bucket/folder; if empty, the kiosk asks
    key_file: str = ""  # the SSH private key, or a file that holds the S3 secret key
    sftp_host_key: str = ""  # the server's fingerprint, as "SHA256:..."
    s3_endpoint: str = ""
    s3_access_key: str = ""
    s3_region: str = "us-east-1"
    attend_within_days: int = 30  # after this, a referred person who was not seen is on the follow-up list
