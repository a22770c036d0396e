"""Games get their true date from the phones."""

import time
from contextlib import closing
from datetime import UTC, datetime

import pytest

from companion.store import clock
from companion.store.history import History
from tests.support.logs import opened, played, reopened, run_sql, store, write
from tests.support.page.phone import Phone
from tests.support.threaded_referee import until

DAY = 24 * 3600


@pytest.fixture(autouse=True)
def no_internet(tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "SYNCHRONISED", tmp_path / "synchronized")


def days_ahead(folder):
    """Of each game's start, as its steps and as its summary have it."""
    history = History(folder)
    dates = [each.started for each in history.results()]
    assert dates == [each.started for each in reversed(history.games(99))]
    return [round((datetime.fromisoformat(date) - datetime.now(UTC)).total_seconds() / DAY) for date in dates]


@pytest.mark.parametrize(
    ("phones", "days"), [([], 0), ([40], 40), ([40, 900], 40), ([900, 40, 40], 40), ([900, 0], 0), ([-9000], 0)]
)
def test_a_phone_that_joins_late_dates_all_of_tonights_games_and_no_earlier_one(tmp_path, phones, days):
    store(tmp_path, played(1))
    with closing(opened(tmp_path, pytest.fail)) as log:
        for effect in played(5).effects:
            write(log, [effect])
        for phone, ahead in enumerate(phones):
            log.hear_time(str(phone), time.time() + ahead * DAY)
    assert days_ahead(tmp_path) == [0] + [days] * 5 and reopened(tmp_path)[1] == []


@pytest.mark.parametrize(("is_synchronised", "days"), [(False, 40), (True, 0)])
def test_later_games_go_by_the_phone_unless_the_network_has_told_the_time(tmp_path, is_synchronised, days):
    if is_synchronised:
        clock.SYNCHRONISED.touch()
    with closing(opened(tmp_path, pytest.fail)) as log:
        log.hear_time("a phone", time.time() + 40 * DAY)
        write(log, played(1).effects)
    assert days_ahead(tmp_path) == [days]


def test_a_game_in_the_bin_is_dated_when_it_comes_back_and_keeps_the_date_if_it_is_damaged(tmp_path):
    with closing(opened(tmp_path, lambda _: None)) as log:
        write(log, played(2).effects)
        History(tmp_path).delete(1)
        log.save()
        log.hear_time("a phone", time.time() + 40 * DAY)
        until(lambda: days_ahead(tmp_path) == [40])
        History(tmp_path).bring_back(1)
    assert days_ahead(tmp_path) == [40, 40]
    started = History(tmp_path).game(1).started
    run_sql(tmp_path, 'DELETE FROM steps WHERE instr(step, \'"kind":"verdict"\')')
    assert History(tmp_path).game(1).started == started


@pytest.mark.browser
def test_the_page_tells_the_time_and_the_game_goes_on(browser, rig):
    table = rig(page=True, camera=False).start()
    Phone(browser, table, script=f"const now = Date.now; Date.now = () => now() + {40 * DAY * 1000};")
    until(lambda: days_ahead(table.folder) == [40])
    table.dial("Anna", "2x3").stop()
    assert str(rig().view.record.game.bid) == "2×3" and days_ahead(table.folder) == [40]
