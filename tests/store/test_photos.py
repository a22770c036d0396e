import os
import threading

from companion.status.faults import Fault, FaultCleared, Notice
from companion.store import database, room
from companion.store import photos as photos_module
from companion.store.photos import NO_ROOM, PhotoStore
from tests.support.threaded_referee import until


def test_by_default_no_photo_is_deleted_however_many_there_are(tmp_path):
    old = tmp_path / "photos/000001-0123456789ab.jpg"
    old.parent.mkdir()
    old.touch()
    os.truncate(old, 10**10)  # a sparse file
    photos = PhotoStore(tmp_path)
    photos.keep([photos.hold(2, b"jpeg")])
    photos.close()
    assert photos.sizes() == {1: 10**10, 2: 4} and photos.room_for_film(1000)


def test_with_a_limit_the_oldest_games_photos_go_and_the_table_is_told_once(tmp_path):
    posted = []
    photos = PhotoStore(tmp_path, limit_mb=0.25, post=posted.append)
    names = [photos.hold(game, bytes(100_000)) for game in (1, 2, 3, 4, 5)]
    photos.keep(names[:4])
    photos.close()
    assert sorted(path.name for path in (tmp_path / "photos").iterdir()) == names[2:4]
    assert [type(each) for each in posted] == [Notice] and "limit_mb" in str(posted[0].detail)


def test_photos_and_recordings_each_have_the_limit_to_themselves(tmp_path):
    photos = PhotoStore(tmp_path, limit_mb=1)
    photos.keep([photos.hold(game, bytes(100_000)) for game in range(1, 10)])
    photos.close()
    film = tmp_path / "recordings/000004/0001.mkv"
    film.parent.mkdir(parents=True)
    with film.open("wb", buffering=0) as file:
        while granted := photos.room_for_film(1):
            file.write(bytes(granted))
    photos = PhotoStore(tmp_path, limit_mb=1)
    photos.keep([photos.hold(10, bytes(100_000))])
    photos.close()
    assert (film.stat().st_size, len(photos.sizes())) == (10**6, 10)


def test_when_room_runs_short_photos_wait_and_are_written_once_it_is_made(tmp_path, monkeypatch):
    posted, free = [], [room.SPARE_BYTES]
    monkeypatch.setattr(room, "free_bytes", lambda _: free[0])
    monkeypatch.setattr(photos_module, "RETRY_SECONDS", 0.01)
    photos = PhotoStore(tmp_path, post=posted.append)
    names = []
    for _ in range(2 * photos_module.HELD):
        photos.keep([name := photos.hold(1, b"jpeg")])
        names.append(name)
    assert until(lambda: posted) == [Fault("photos", NO_ROOM)] and not photos.sizes() and photos.get(names[0])
    free[0] *= 2
    until(lambda: posted[-1] == FaultCleared("photos"))
    photos.close()
    assert {path.name for path in tmp_path.glob("photos/*")} == set(names)


def test_a_photo_that_cannot_be_written_is_said_at_once_and_at_the_end(tmp_path, caplog):
    (tmp_path / "photos").touch()
    posted = []
    photos = PhotoStore(tmp_path, post=posted.append)
    photos.keep([photos.hold(1, b"jpeg")])
    photos.close()
    assert "cannot be written" in str(posted[0].detail) and "are lost" in caplog.text


def test_only_a_photo_is_given_out_whatever_name_is_asked_for(tmp_path):
    (tmp_path / "photos").mkdir()
    for path in ("photos/000001-0123456789ab.jpg", database.FILE):
        (tmp_path / path).write_bytes(b"content")
    assert PhotoStore(tmp_path).get("000001-0123456789ab.jpg") == b"content"
    assert PhotoStore(tmp_path).get("../" + database.FILE) is None


def test_photos_can_be_switched_off_and_are_still_evidence(tmp_path):
    photos = PhotoStore(tmp_path, keep=False)
    photos.keep([name := photos.hold(1, b"jpeg")])
    photos.close()
    assert photos.get(name) == b"jpeg" and not list(tmp_path.iterdir())


def test_a_photo_is_synced_before_it_gets_its_name_and_not_by_the_games_thread(tmp_path, monkeypatch):
    photos, syncs = PhotoStore(tmp_path), []
    path = tmp_path / "photos" / photos.hold(1, b"jpeg")
    monkeypatch.setattr(os, "fsync", lambda _: syncs.append((path.exists(), threading.current_thread())))
    photos.keep([path.name])
    photos.close()
    assert [had_its_name for had_its_name, _ in syncs] == [False, True]
    assert threading.current_thread() not in [thread for _, thread in syncs]
