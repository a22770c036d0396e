"""From the state to the view that every device is given."""

from companion.flow import counting
from companion.flow.dial import shown_call
from companion.flow.games import can_undo
from companion.flow.oled import screen_for
from companion.flow.state import State
from companion.messages.camera_tasks import Aiming, CameraTask, Rest, Scene, Survey, Watch
from companion.messages.view import Phase, View
from companion.rules.events import Reseat


def view(state: State) -> View:
    phase = state.phase
    table = None if phase is Phase.SETUP else state.table
    reveal = counting.status(state) if phase is Phase.REVEAL else None
    watch = (
        Watch(_scene(state), state.reveal, reveal.expected, reveal.cup is not None)
        if reveal and reveal.watching
        else None
    )
    return View(
        revision=state.revision,
        phase=phase,
        language=state.language,
        preferences=state.preferences,
        game=table.number if table else None,
        record=table.record if table else None,
        dial=shown_call(state) if phase in (Phase.BIDDING, Phase.REVEAL) else None,
        reveal=reveal,
        aiming=state.aiming,
        faults=state.faults,
        can_undo=can_undo(state),
        has_camera=state.camera_works,
        screen=screen_for(state, reveal),
        brightness=state.brightness,
        camera=_camera_task(state, watch),
        wanted_picture=watch,
    )


def _camera_task(state: State, watch: Watch | None) -> CameraTask:
    if state.aiming:
        return Aiming((state.preferences.setup if state.phase is Phase.SETUP else state.record.setup).dice)
    if state.brightness == "off" or state.phase in (Phase.SETUP, Phase.RESUME) or state.game.winner:
        return Rest()
    if state.phase is Phase.REVEAL or state.preferences.by_cup:
        return watch or Rest(soon_needed=True)
    return Survey(_scene(state))


def _scene(state: State) -> Scene:
    assert state.table
    record, game = state.record, state.game
    seatings = [record.setup.players, *(event.players for event in record.events if isinstance(event, Reseat))]
    paid = sum(dice for verdict in record.verdicts for _, dice in verdict.lost)
    lost = max(paid, max(sum(player.dice for player in players) for players in seatings) - game.dice_in_play)
    rules = game.rules
    return Scene(
        state.table.number,
        game.round,
        rules.dice,
        rules.has_bet_die,
        game.dice_in_play,
        lost,
        rules.may_show,
        state.preferences.board,
    )
