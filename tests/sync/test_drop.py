import os
import select
import socket
from dataclasses import replace

import pytest

from store.records import new_id
from store.sync.drop import FOLDER, open_drop
from store.sync.keys import Keys, Role
from store.sync.settings import SyncSettings
from store.types.messages import UserError, say
from tests.sync.conftest import LOOPBACK, ssh_key


@pytest.fixture
def folder(tmp_path):
    return SyncSettings(str(tmp_path))


def refusal(settings):
    with pytest.raises(UserError) as refused, open_drop(settings) as drop:
        drop.cards()
    return str(refused.value)


@pytest.mark.parametrize("place", ["folder", "sftp_server", "s3_server"])
def test_every_kind_of_drop_keeps_lists_and_removes_files(place, request):
    site, bundle = new_id(), os.urandom(300_000)
    card = Keys.generate(site, Role.LAPTOP, "Van 1", practice=False).card
    with open_drop(request.getfixturevalue(place)) as drop:
        assert drop.bundles_for(site) == {}
        drop.post_card(card)
        drop.write_bundle(site, "a.age", b"to be replaced")
        for name in ("a.age", "b.age", "c[1]*.age"):
            drop.write_bundle(site, name, bundle)
        drop.remove_bundle(site, "b.age")
        drop.remove_bundle(site, "b.age")
        drop.set_aside(site, "c[1]*.age", say("It is damaged."))
        assert drop.bundles_for(site) == {"a.age": len(bundle)}
        assert drop.read_bundle(site, "a.age", len(bundle)) == bundle
        assert card in drop.cards()


def test_litter_on_a_stick_is_ignored(folder, tmp_path):
    site = new_id()
    with open_drop(folder) as drop:
        for name in ("._a.age", "a.age.part", "Thumbs.db"):
            drop.write_bundle(site, name, b"x")
        cards = tmp_path / FOLDER / "cards"
        cards.mkdir()
        for number, text in enumerate([b"", b"{}", b'{"x":' + b"[" * 4000, b'{"label":"\xff"}']):
            (cards / f"{number}.json").write_bytes(text)
        assert (drop.bundles_for(site), drop.cards()) == ({}, [])


def test_choosing_the_drop_folder_itself_is_the_same_drop(folder, tmp_path):
    with open_drop(folder) as drop:
        drop.write_bundle("x", "a.age", b"x")
    with open_drop(SyncSettings(str(tmp_path / FOLDER))) as drop:
        assert drop.bundles_for("x") == {"a.age": 1}


def test_an_unplugged_stick_is_not_made_into_a_folder(tmp_path):
    assert "plug in the stick" in refusal(SyncSettings(str(tmp_path / "stick")))
    assert not (tmp_path / "stick").exists()


def test_other_kinds_of_address_are_refused():
    assert "sftp:// or s3://" in refusal(SyncSettings(f"ftp://{LOOPBACK}/drop"))


def test_a_server_with_another_host_key_is_refused(sftp_server, tmp_path):
    told = refusal(replace(sftp_server, sftp_host_key=ssh_key(tmp_path / "other")))
    assert f"showed the host key {sftp_server.sftp_host_key}" in told
    assert "needs sftp_host_key" in refusal(replace(sftp_server, sftp_host_key=""))


def test_a_wrong_ssh_key_is_explained(sftp_server, tmp_path):
    ssh_key(tmp_path / "other")
    assert "Authentication failed" in refusal(replace(sftp_server, key_file=str(tmp_path / "other")))
    assert "SSH private key" in refusal(replace(sftp_server, key_file=str(tmp_path / "other.pub")))


@pytest.mark.parametrize("key", ["s3_endpoint", "s3_access_key", "key_file"])
def test_s3_without_explicit_settings_is_refused_before_any_client_exists(key, s3_server, monkeypatch):
    monkeypatch.delattr("s3fs.S3FileSystem")
    assert f"needs {key}" in refusal(replace(s3_server, **{key: " "}))


def test_an_empty_s3_secret_is_refused_before_any_client_exists(s3_server, monkeypatch, tmp_path):
    monkeypatch.delattr("s3fs.S3FileSystem")
    (tmp_path / "secret").write_bytes(b"\n")
    assert "secret key alone" in refusal(replace(s3_server, key_file=str(tmp_path / "secret")))


def test_s3_asks_no_metadata_service_whatever_the_environment_says(s3_server, monkeypatch):
    with socket.create_server((LOOPBACK, 0)) as metadata:
        monkeypatch.setenv(
            "AWS_EC2_METADATA_SERVICE_ENDPOINT", f"http://{LOOPBACK}:{metadata.getsockname()[1]}"
        )
        monkeypatch.setenv("AWS_DEFAULTS_MODE", "auto")
        monkeypatch.delenv("AWS_EC2_METADATA_DISABLED", raising=False)
        with open_drop(s3_server) as drop:
            assert drop.bundles_for(new_id()) == {}
        assert select.select([metadata], [], [], 0)[0] == []


def test_a_wrong_s3_secret_or_bucket_is_explained(s3_server, tmp_path):
    (tmp_path / "secret").write_bytes(b"wrong")
    assert "signature" in refusal(replace(s3_server, key_file=str(tmp_path / "secret")))
    assert "bucket does not exist" in refusal(replace(s3_server, drop="s3://mistyped"))
