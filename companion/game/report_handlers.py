"""Hands each report of the camera or the log to the function that changes the evening for it."""

from dataclasses import replace

from companion.game import filming, reports, restoring, starting, trial
from companion.game.evening import Evening
from companion.game.players import place_changes, roll_call
from companion.game.round import bidding, counting, payment
from companion.game.table import no_presses
from companion.game.teaching import teach


def take_in(evening: Evening, report: reports.Report) -> Evening:
    return trial.following_play(_handled(evening, report))


def _handled(evening: Evening, report: reports.Report) -> Evening:
    camera, devices = evening.camera, evening.devices
    match report:
        case reports.DiceSeen():
            return counting.take_picture(evening, report)
        case reports.TableSeen():
            return counting.take_table(evening, report)
        case reports.DiceLying():
            return payment.note_lying_dice(evening, report)
        case reports.CupsDown():
            return bidding.follow_the_cups(evening, report)
        case reports.CupLifted() | reports.CupUnclear():
            return roll_call.take_lift(evening, report)
        case reports.CalledCupsDown():
            return roll_call.take_cups_down(evening, report)
        case reports.BoardSeen():
            return no_presses.note_board(evening, report)
        case reports.BetMoved():
            return no_presses.follow_bet_die(evening, report)
        case reports.CupsUp():
            return no_presses.follow_cups(evening, report)
        case reports.CupsHeld():
            return no_presses.note_held_cups(evening, report)
        case reports.CameraBumped():
            return place_changes.follow_bump(evening, report)
        case reports.CameraTurned():
            board = replace(evening.board, explanations=(), explains=None)  # they know arms by their pixels
            return place_changes.forget_places(replace(evening, board=board))
        case reports.TableInUse():
            return evening
        case reports.AimingAdvice():
            return replace(evening, camera=replace(camera, aiming=camera.aiming and report))
        case reports.BoardPictured():
            return teach.take_picture(evening, report)
        case reports.FieldsCounted():
            return teach.take_count(evening, report)
        case reports.DiceResting():
            return teach.take_dice(evening, report)
        case reports.BoardStored():
            return teach.take_stored(evening, report)
        case reports.CameraHealth(has_failed):
            evening = teach.cancel(evening, teach.CAMERA_FAILED) if has_failed else evening
            return replace(evening, devices=replace(devices, camera_has_failed=has_failed))
        case reports.CameraSwitched(on):
            return replace(evening, devices=replace(devices, has_camera=on))
        case reports.LogOpened():
            return starting.offer_stored_game(evening, report)
        case reports.GamesRestored():
            return restoring.take_games(evening, report)
        case reports.FilesRestored():
            return restoring.take_files(evening, report)
        case reports.RecordingStopped():
            return filming.stop(evening, report)
        case reports.GameDeleted(number):
            return starting.forget_game(evening, number)
        case reports.GameBroughtBack():
            return starting.offer_again(evening, report)
