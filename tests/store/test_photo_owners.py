"""A photo whose name has another game's number is hidden, kept and deleted with the games that really have it."""

import zipfile
from contextlib import closing

import pytest

from companion.game import actions
from companion.store.history import History
from tests.support.backups import backed_up, club, restored
from tests.support.bare_referee import Table
from tests.support.logs import opened, store


def with_photos(folder, *photos):
    """A game for each photo, which is named by a game's number and a letter. The last has its reveal undone."""
    table = Table("Anna=1 Ben=1", start=False)
    (folder / "photos").mkdir(parents=True)
    names = [f"{int(photo[0]):06}-{photo[1] * 12}.jpg" for photo in photos]
    for name in names:
        table.press("next").challenge("Anna", "1x2").see("23", photo=name).press("next")
    while table.record.call or table.game.is_over:
        table.do(actions.Undo())
    store(folder, table)
    for name in names:
        (folder / "photos" / name).write_text(name)
    return folder


def stored(folder):
    return "".join(sorted(path.stem[-1] for path in folder.glob("photos/*")))


def shown(folder):
    return "".join(sorted(path.stem[-1] for path in folder.glob("photos/*") if History(folder).photo(path.name)))


@pytest.mark.parametrize(("number", "left"), [(1, "ab"), (2, "ab"), (3, "a")])
def test_deleting_a_game_takes_only_the_photos_that_no_other_has(tmp_path, number, left):
    history = History(with_photos(tmp_path, "1a", "1a", "1b"))
    history.delete(number), history.bring_back(number), history.delete(number)
    assert (shown(tmp_path), stored(tmp_path)) == (left, "ab")
    history.purge(number)
    assert stored(tmp_path) == left


def test_a_stray_is_as_old_as_its_game(tmp_path):
    History(with_photos(tmp_path, "1a", "0b", "1c")).delete_photos(before=2)
    assert stored(tmp_path) == "bc"


def test_a_stray_stays_with_its_game_in_the_bin_through_a_restore(tmp_path):
    History(theirs := with_photos(tmp_path / "theirs", "1a", "1b")).delete(2)
    restored(ours := club(tmp_path / "ours", games=0, is_last_open=True), backed_up(theirs))
    assert (shown(ours), stored(ours)) == ("a", "ab")
    History(ours).purge(3)
    assert stored(ours) == "a"


def test_a_backup_leaves_out_a_stray_that_shows_the_roll_in_play(tmp_path):
    with closing(opened(folder := with_photos(tmp_path / "state", "1a", "1b"), pytest.fail)):
        names = zipfile.ZipFile(backed_up(folder)).namelist()
    assert [name[-5] for name in names if name.startswith("photos/")] == ["a"]
