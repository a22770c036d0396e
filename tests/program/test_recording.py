"""Recording a game, and replaying it."""

import io
import itertools
import json
import shutil
import threading
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from companion.commands.calls import read_calls
from companion.game import actions
from companion.game.actions import Aim, NewGame, Proceed, RecordGame, SetCount, Undo
from companion.game.evening import Phase
from companion.game.record.mending import as_it_stands
from companion.game.reports import AimingAdvice, LogOpened
from companion.rules.events import PlaceBid
from companion.rules.notation.reading import parse_bid
from companion.rules.telling import as_json
from companion.runtime import recorder
from companion.settings import PhotoSettings, Settings
from tests.page.test_routes import ask_as_host
from tests.support.bare_referee import Table
from tests.support.film.filming import Filming
from tests.support.film.recorded_table import RecordedTable, bluff_games, lines_of, replayed, unpacked, verdicts_in
from tests.support.film.sensor_noise import with_noise
from tests.support.threaded_referee import table_of, until
from vision.film import Film
from vision.film_writer import FilmWriter
from vision.synthetic.table import draw_table

ON, OFF = RecordGame(True), RecordGame(False)
DARK, BRIGHT = (np.full((121, 161, 3), level, np.uint8) for level in (40, 200))


@pytest.fixture
def recorded(tmp_path):
    made = []

    def make(*arguments, **options):
        made.append(RecordedTable(tmp_path / "state", *arguments, **options))
        return made[-1]

    yield make
    for each in made:
        each.close()


def filmed(table, frames=8, frame=DARK):
    for _ in range(frames):
        table.film(frame)
    return table


def challenge(table, bidder, bid, exact=None):
    return table.do(
        PlaceBid(table.id(bidder), parse_bid(bid)), actions.CallBluff(exact and table.id(exact), bool(exact))
    )


def by_hand(table, bidder, bid, count, exact=None):
    filmed(challenge(filmed(table), bidder, bid, exact))
    return filmed(table.do(SetCount(count), Proceed()))


def given(table):
    return [as_json(verdict) for verdict in table.record.verdicts()]


def frames_in(folder):
    frames = []
    for path in sorted(folder.glob("*/film.mkv")):
        with Film(path) as film:
            frames += film
    return frames


def test_a_drawn_evening_replays_to_the_same_verdicts(recorded, tmp_path):
    """With noise, an uneven pace, a lost die on a marked board, a changed bid, and a count that players overrule."""
    table, filming = recorded("Anna=3 Ben=3 Cem=2", is_watched=True), Filming(hands=[3, 3, 2], seed=3)
    table.do(actions.MarkBoard(((0.45, 0.45), (0.55, 0.45), (0.55, 0.55), (0.45, 0.55))), ON)
    script = []

    def reveal(faces, bidder, bid, correct=lambda: None):
        filming.roll(faces).wait(3)
        script.append((filming.now, lambda: challenge(table, bidder, bid)))
        script.append((filming.lift().wait(3).now, correct))
        filming.wait(0.5)

    reveal(["123", "44*", "52"], "Anna", "4x4")
    filming.pay(0)
    reveal(["22", "351", "2*"], "Ben", "2x5", lambda: table.do(Undo(), actions.ConfirmBid(3, parse_bid("5x2"))))
    script.append((filming.now, lambda: table.do(Proceed())))
    filming.pay(2)
    reveal(["13", "345", "3"], "Anna", "5x3", lambda: table.do(Undo(), SetCount(2), Proceed()))
    filming.pay(0, 2)
    reveal(["", "112", "5"], "Cem", "2x4")
    times = [0.0]
    for index, (seconds, frame) in enumerate(with_noise(filming.frames(fps=5), 4)):
        while script and script[0][0] <= seconds:
            script.pop(0)[1]()
        if index % 7 != 3:
            table.film(frame, seconds - times[-1])
            times.append(seconds)
    table.do(Proceed()).recorder.wait()
    assert [(each["bid"], each["count"]) for each in given(table)] == [("4x4", 3), ("5x2", 4), ("5x3", 2), ("2x4", 0)]

    folder = unpacked(table.folder, 1, tmp_path / "out")
    printed = replayed(folder)
    assert verdicts_in(printed) == verdicts_in(lines_of(folder, "verdicts.jsonl")) == given(table)
    counts = [(line["count"], line["sure"], line.get("by")) for line in printed]
    assert counts == [(3, True, None), (4, True, None), (3, True, None), (2, True, "calls"), (0, True, None)]
    assert [each["by"] for each in lines_of(folder, "verdicts.jsonl")] == ["camera", "camera", "players", "camera"]
    assert [at for at, _ in frames_in(folder)][:100] == pytest.approx(times[1:101], abs=0.001)
    assert "--ignore 432.0,324.0,528.0,324.0," in (folder / "README.txt").read_text()


def test_a_replay_has_the_places_until_the_camera_was_aimed(recorded, tmp_path):
    table, filming = recorded("Anna=2 Ben=2", is_watched=True), Filming(hands=[2, 2], seed=1)
    table.do(Aim(True)).post(AimingAdvice((), 0, None, (960, 720)))
    table.do(actions.PlacePlayer(1, 0.8, 0.5), actions.PlacePlayer(2, 0.2, 0.5), Aim(False), ON)
    challenge(table, "Anna", "2x4")
    for _, frame in filming.roll(["12", "34"]).wait(2).lift().wait(1).frames(fps=4):
        table.film(frame)
    by_hand(table.do(Aim(True), Aim(False)), "Anna", "1x3", 0).do(Proceed()).recorder.wait()
    folder = unpacked(table.folder, 1, tmp_path / "out")
    assert [call.get("places") for call in lines_of(folder, "calls.jsonl")] == [
        {"Anna": [768, 360], "Ben": [192, 360]},
        None,
    ]
    hands = {"Anna": ["3", "4"], "Ben": ["1", "2"]}
    assert replayed(folder)[0]["hands"] == lines_of(folder, "verdicts.jsonl")[0]["hands"] == hands


def test_who_challenged_and_a_bid_on_ones_replay(recorded, tmp_path):
    table = recorded("Anna=1 Ben=1 Cem=1", "chuiniu", "pips").do(ON)
    filmed(challenge(filmed(table), "Anna", "2x3")).do(actions.NoteOnes(True), actions.SetCount(1), actions.Answer(1))
    filmed(table).do(actions.EndGame()).recorder.wait()
    folder = unpacked(table.folder, 1, tmp_path / "out")
    (call,) = lines_of(folder, "calls.jsonl")
    assert (call["challenger"], call["ones_bid"]) == ("Cem", True)
    assert verdicts_in(replayed(folder)) == given(table) and replayed(folder)[-1]["points"]["Anna"] == 1


def test_changes_of_seats_undos_a_calza_and_pauses_replay(recorded, tmp_path):
    table = recorded([("Anna", 3), ('B "=; $(x)', 3), ("reveal", 3)], "perudo calza strict", "pips")
    by_hand(table, "Anna", "2x3", 1)
    by_hand(table.do(ON), "Anna", "2x4", 2, exact="reveal")
    table.do(actions.Join("Dörte"), actions.SetDice(((1, 4),)), actions.ChooseOpener(4))
    filmed(challenge(filmed(table), "Dörte", "9x2")).do(Undo(), Undo())
    by_hand(table, "Dörte", "3x5", 0)
    filmed(table.do(Aim(True)), frame=BRIGHT).do(Aim(False), actions.Leave(2), actions.ChooseDiceSet("star"))
    by_hand(table.rename("Anna", "Ann"), "Dörte", "2x2", 5)
    by_hand(table.do(actions.Leave(3), actions.SetDice(((1, 1),)), actions.ChooseOpener(1)), "Ann", "2x2", 0)
    table.do(Proceed()).recorder.wait()
    folder = unpacked(table.folder, 1, tmp_path / "out")
    assert verdicts_in(replayed(folder)) == given(table)[1:]
    about = json.loads((folder / "recording.json").read_text())
    assert (about["version"], [part["rounds"] for part in about["parts"]]) == (1, [[2, 3], [4, 5]])
    calls = lines_of(folder, "calls.jsonl")
    assert (calls[0]["exact"], calls[1]["at"], calls[1]["until"]) == ("reveal", 11.75, 13.75)
    assert max(frame.mean() for _, frame in frames_in(folder)) < 100


def test_a_kill_leaves_a_part_that_replays(recorded, tmp_path):
    table = by_hand(recorded("Anna=2 Ben=1").do(ON), "Anna", "1x3", 0)
    film = next(table.folder.glob("recordings/*/*.mkv"))
    left = {path: path.read_bytes() for path in (film, film.with_suffix(".jsonl"))}
    by_hand(table.do(OFF, ON), "Ben", "1x3", 0).do(Proceed()).recorder.wait()
    for path, data in left.items():
        path.write_bytes(data + data[:25])  # as it was while it was open, and half of something more
    assert verdicts_in(replayed(unpacked(table.folder, 1, tmp_path / "out"))) == given(table)


def test_the_film_is_withheld_while_it_could_show_dice_in_play(recorded, tmp_path):
    table, names = by_hand(recorded("Anna=3 Ben=3").do(ON), "Anna", "1x3", 0), itertools.count()

    def shows_the_peek():
        return any(frame.mean() > 100 for _, frame in frames_in(unpacked(table.folder, 1, tmp_path / str(next(names)))))

    def refusal():
        table.recorder.wait()
        result = bluff_games(table.folder, "recording", 1, tmp_path / "refused.zip")
        assert result.exit_code == 2 and not (tmp_path / "refused.zip").exists()
        return result.output

    filmed(filmed(table), frame=BRIGHT)
    assert "once the game is won" in refusal()
    table.do(actions.Leave(2, keeps_seat=True)).recorder.wait()
    assert table.view.phase is Phase.WON and not shows_the_peek()  # an undo brings that roll back
    for step in (Undo(), NewGame(), Proceed()):
        table.do(step)
        assert "once the game is won" in refusal()
    challenge(table, "Anna", "1x3")
    assert "may show this roll" in refusal()
    table.do(SetCount(0), Proceed())
    assert shows_the_peek()


def test_the_readme_has_no_command_for_a_part_without_a_round(recorded, tmp_path):
    table = filmed(recorded("Anna=1 Ben=1").do(ON)).do(OFF, ON)
    readme = (unpacked(by_hand(table, "Anna", "1x3", 0).folder, 1, tmp_path / "out") / "README.txt").read_text()
    assert "No round was settled in part-1" in readme and "watch part-2/" in readme and "watch part-1/" not in readme


def test_it_stops_at_the_limit_whatever_the_photos_take(recorded, tmp_path):
    table, chance = recorded("Anna=2 Ben=1", limit_mb=0.5).do(ON), np.random.default_rng(0)
    photos = [table.photos.hold(1, bytes(80_000)) for _ in range(5)]
    table.photos.keep(photos)
    table.photos.close()
    by_hand(table, "Anna", "1x3", 0)
    for _ in range(200):
        frame = DARK.copy()  # only a strip changes, or it would be taken for noise
        frame[:, :32] = chance.integers(0, 255, frame[:, :32].shape, np.uint8) // 128 * 255
        table.film(frame)
        assert sum(path.stat().st_size for path in table.folder.glob("recordings/*/*.mkv")) <= 500_000
    assert table.photos.recordings.size() > 450_000 and len(list(table.folder.glob("photos/*"))) == 5
    assert not table.view.is_recording and str(table.screen.body) == str(table.view.why_recording_stopped)
    assert "limit_mb" in str(table.screen.body)
    by_hand(table, "Ben", "1x3", 0)
    assert verdicts_in(replayed(unpacked(table.folder, 1, tmp_path / "out"))) == given(table)[:1]


def test_it_leaves_the_last_of_the_disk_to_the_log_and_can_be_switched_on_again(recorded, monkeypatch):
    table = recorded()
    with monkeypatch.context() as patch:
        patch.setattr(recorder, "SPARE_DISK", shutil.disk_usage(table.folder).total)
        assert "disk" in str(filmed(table.do(ON)).view.why_recording_stopped) and not table.photos.recordings.has(1)
    assert filmed(table.do(ON)).view.is_recording and table.photos.recordings.parts(1)


def test_a_slow_encoder_costs_frames_and_holds_up_nobody(recorded, monkeypatch):
    table, may_go_on, add = recorded().do(ON), threading.Event(), FilmWriter.add
    monkeypatch.setattr(FilmWriter, "add", lambda *arguments: may_go_on.wait() and add(*arguments))
    for second in range(20):
        table.recorder.add(table.view.camera.scene, DARK, second)
    may_go_on.set()
    table.do(OFF).recorder.wait()
    assert table.photos.recordings.parts(1)[0].dropped == 20 - recorder.WAITING_FRAMES


def test_a_game_that_gets_another_number_takes_its_films_along_and_no_others(recorded):
    table = filmed(recorded().do(ON))
    recordings = table.photos.recordings
    table.do(OFF).recorder.wait()
    own = recordings.films(1)[0].read_bytes()
    filmed(table.do(ON))
    for name in ("0002.mkv", "0003.mkv"):  # as a restore moves them in; the first takes the place of the running take
        (table.folder / name).write_text("another game's")
        (table.folder / name).replace(recordings.folder / "000001" / name)
    filmed(table.post(LogOpened(4, None, {}))).do(OFF).recorder.wait()
    assert [film.read_text() for film in recordings.films(1)] == ["another game's"] * 2
    assert [part.film.read_bytes() == own for part in recordings.parts(5)] == [True, False]
    assert not recordings.is_switched_on(1)


def test_a_mended_game_replays_as_it_was_played_and_names_the_verdict_that_stands(recorded, tmp_path):
    table = by_hand(by_hand(recorded("Anna=2 Ben=2").do(ON), "Anna", "1x3", 0).do(Proceed()), "Anna", "1x3", 0)
    table.do(replace(as_it_stands(table.record, 1), count=2))  # it takes Ben's win back
    by_hand(table, "Ben", "1x3", 0)
    lines = lines_of(out := unpacked(table.folder, 1, tmp_path / "out"), "verdicts.jsonl")
    assert [(line["count"], line.pop("mended", None)) for line in lines] == [(0, given(table)[0]), (0, None), (0, None)]
    assert verdicts_in(replayed(out)) == verdicts_in(lines)


def test_deleting_or_withdrawing_a_game_deletes_its_recording(recorded):
    table = recorded("Anna=1 Ben=1")
    for _ in range(2):
        by_hand(table.do(ON), "Anna", "1x3", 0).do(Proceed(), Proceed())
    recordings = filmed(table.do(ON)).photos.recordings
    assert recordings.games() == [1, 2, 3] and bluff_games(table.folder, "recording", 3, "--delete").exit_code == 2
    table.do(Undo()).recorder.wait()
    assert bluff_games(table.folder, "delete", 1, "--yes").exit_code == 0 and recordings.games() == [1, 2]
    assert bluff_games(table.folder, "purge", 1, "--yes").exit_code == 0 and recordings.games() == [2]
    assert bluff_games(table.folder, "recording", 2, "--delete").exit_code == 0 and recordings.games() == []
    assert bluff_games(table.folder, "show", 2).exit_code == 0


def test_the_switch_holds_for_one_game():
    table = Table("Anna=1 Ben=1", start=False)
    assert not table.view.is_recording
    assert table.press("hold").choose("Record next game").press("hold next back next").view.is_recording
    assert not table.round("Anna", "2x3", "12").press("next").view.is_recording
    assert table.press("back").view.is_recording and not table.press("next next").view.is_recording
    assert "no camera" in Table(has_camera=False).tap(ON)


@pytest.mark.parametrize("more", ['"count": true', '"count": "3"', '"seats": []', '"seats": {"A": 1.5}', '"by_cup": 1'])
def test_a_bad_addition_to_a_call_is_named(more):
    with pytest.raises(ValueError, match=f"line 1: {more.partition(':')[0]} must"):
        read_calls('{"at": 1, "bidder": "A", "bid": "1x2", ' + more + "}")


def test_the_whole_referee_records_goes_on_after_a_restart_and_serves_the_film(rig, tmp_path):
    def play_a_round(table, parts):
        until(lambda: len(list(table.folder.glob("recordings/*/*.mkv"))) == parts)
        table.do(PlaceBid(1, parse_bid("1x3")), actions.CallBluff())
        table.wait_for_a_look()
        table.do(SetCount(0), Proceed()).referee.recorder.wait()
        for _ in range(4):
            table.wait_for_a_look()

    table = rig().start("Anna=2 Ben=2").do(ON)
    play_a_round(table, parts=1)
    table.stop()
    table = rig(page=True)
    assert table.view.phase is Phase.RESUME and table.view.is_recording

    def as_host(ending="", method="GET"):
        return ask_as_host(table, "/games/1/recording" + ending, method)

    assert [as_host(".zip")[0], as_host()[0], as_host(method="DELETE")[0]] == [409] * 3
    play_a_round(table.do(Proceed()), parts=2)
    table.do(Proceed()).referee.recorder.wait()
    first = table.view.record
    assert table.view.phase is Phase.WON and as_host(".zip")[0] == 409  # counts by hand can be made up, and undone
    table.do(NewGame(), Proceed()).challenge("Anna", "2x3").throw(draw_table(table_of("11", "24")))
    assert as_host(".zip")[0] == 409
    table.settled()
    _, body = until(lambda: (answer := as_host(".zip"))[0] == 200 and answer)  # once the log has caught up
    zipfile.ZipFile(io.BytesIO(body)).extractall(tmp_path / "out")
    assert verdicts_in(replayed(tmp_path / "out")) == [as_json(each) for each in first.verdicts()]
    assert table.do(Proceed(), Proceed()) and as_host(".zip")[0] == 409
    assert ask_as_host(table, "/games/1", "DELETE")[0] == 204 and as_host(".zip")[0] == 404
    assert ask_as_host(table, "/bin/1", "DELETE")[0] == 204 and not list(table.folder.glob("recordings/*"))
    table.stop()
    assert "keep = false" in str(rig(settings=Settings(photos=PhotoSettings(keep=False))).tap(ON))
