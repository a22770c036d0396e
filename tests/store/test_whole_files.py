"""Files that are replaced in one step."""

import os

import pytest

from companion.store.folders import write_whole
from companion.web.secret import Secret


def fail_to_sync(_):
    raise OSError(28, "No space left on device")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    write_whole(tmp_path / "a.json", b"old")
    monkeypatch.setattr(os, "fsync", fail_to_sync)
    with pytest.raises(OSError, match="No space"):
        write_whole(tmp_path / "a.json", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.json": b"old"}


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
def test_the_secret_is_its_owners_alone_whatever_a_power_cut_has_left(tmp_path):
    (tmp_path / "secret.part").touch(0o644)
    assert Secret(tmp_path / "secret").value == Secret(tmp_path / "secret").value
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("secret", 0o600)]


def test_a_renewed_secret_does_not_return_if_the_new_one_cannot_be_saved(tmp_path, monkeypatch):
    secret = Secret(tmp_path / "secret")
    old = secret.value
    monkeypatch.setattr(os, "fsync", fail_to_sync)
    secret.renew()
    assert not Secret(tmp_path / "secret").matches(old)
