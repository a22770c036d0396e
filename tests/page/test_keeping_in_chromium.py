"""The recycle bin and the room on the disk, on the host's Games tab."""

import re

from playwright.sync_api import expect

from companion.game import actions
from companion.status.faults import Fault
from companion.store.history import History
from companion.store.photos import NO_ROOM
from tests.support.logs import played, store
from tests.support.page.phone import Phone
from tests.support.threaded_referee import until


def test_the_host_deletes_brings_back_and_makes_room_and_players_cannot(browser, rig, tmp_path):
    folder = tmp_path / "state"
    store(folder, played(4).do(actions.SetLanguage("en")))
    History(folder).delete(1)
    for name in (*(f"photos/00000{game}-0123456789ab.jpg" for game in (1, 2, 3, 4)), "recordings/000002/0001.mkv"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(bytes(600_000))
    table = rig(page=True, camera=False)
    phone = Phone(browser, table, size=(360, 640)).tap("Games").sees("The host can bring back")
    phone.tap(re.compile("Game 3")).sees("The host can delete this game")
    phone = Phone(browser, table, "#" + phone.page.url.partition("#")[2], is_host=True)
    phone.tap("Delete this game").tap("Delete").sees("Days left: 30")
    expect(phone.button("Bring back")).to_be_visible()
    table.referee.post(Fault("photos", NO_ROOM))
    phone.sees("Pictures in the recycle bin: 1.2 MB").sees("Recording of game 2: 600 kB").inspect("storage")
    phone.tap("Bring back").sees("Photos: 1.8 MB")
    for label in ("Delete the recording", "Empty the recycle bin", "Delete photos up to game 3 (1.2 MB)"):
        phone.tap(label).page.get_by_role("dialog").get_by_role("button", name="Delete for good").click()
        expect(phone.button(label)).to_be_hidden()
    until(lambda: [path.name[:6] for path in folder.glob("*/0*")] == ["000004"])
    assert [game.number for game in History(folder).games(9)] == [4, 3, 2]
