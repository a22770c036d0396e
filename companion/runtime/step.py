"""The referee's whole state, and the one function that changes it. Pure: the loop carries out the effects."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from companion.game import actions
from companion.game.effects import Effect
from companion.game.evening import Evening, Phase
from companion.game.report_handlers import take_in
from companion.game.reports import CameraHealth, DiceResting, Report, TableInUse
from companion.game.teaching import teach
from companion.game.transitions import perform
from companion.inbox import Tap
from companion.oled import current
from companion.oled.buttons import Press
from companion.oled.console import Console, ConsoleEffect, Navigation, Screen
from companion.oled.guard import Guard, guard_after
from companion.oled.idle import Idle
from companion.oled.screens.qr_code import with_join_code, with_wifi_outcome
from companion.oled.screens.teaching import with_teaching_outcome
from companion.rules.phrase import Phrase, Refused, say
from companion.status import Status, StatusReport
from companion.status.faults import CloseNotices, Fault, FaultCleared, Notice
from companion.status.network import ShowCodeOnTv, WifiChange, WifiSeen
from companion.view import View, view_of

OUTDATED = say("The game has moved on: look again")
ABOUT_THE_PICTURE = (actions.ChangeDie, actions.AddDie, actions.Proceed)


@dataclass(frozen=True)
class IdleTimerRang:
    pass


@dataclass(frozen=True)
class StartIdleTimer:
    seconds: float


@dataclass(frozen=True)
class GuardTimerRang:
    pass


@dataclass(frozen=True)
class StartGuardTimer:
    """Start the timer during which `State.guard` ignores presses that were meant for the screen before."""

    seconds: float


@dataclass(frozen=True)
class Reply:
    """The answer to a `Tap`, given once the phone has the new view."""

    to: Callable[[Phrase | None], None]
    refusal: Phrase | None


Input = Press | Tap | Report | StatusReport | Notice | IdleTimerRang | GuardTimerRang
LoopEffect = Effect | ConsoleEffect | StartIdleTimer | StartGuardTimer | Reply


@dataclass(frozen=True)
class Revisions:
    """Numbers the views, so that a tap counts only if nothing that it depends on has changed since its own."""

    newest: int = 0
    of_game: int = 0  # the last in which the game changed, and not only the camera's doubtful picture

    def accept(self, tap: Tap) -> bool:
        if isinstance(tap.action, actions.Timeless):
            return True
        # A restless camera must not keep players from entering the count themselves.
        oldest = self.newest if isinstance(tap.action, ABOUT_THE_PICTURE) else self.of_game
        return oldest <= tap.revision <= self.newest

    def after(self, before: Evening, now: Evening, *, is_tapped: bool) -> "Revisions":
        """The numbers after one input. Every accepted tap raises them, so that a second phone cannot repeat it."""
        is_same_game = now.games.current is before.games.current and now.phase is before.phase
        is_same_pause = (now.camera.aiming is None) == (before.camera.aiming is None)
        is_same_pause &= _lesson_number(now) == _lesson_number(before)
        is_same_pause &= (now.trial is None) == (before.trial is None)
        is_same_game &= now.roll_call == before.roll_call
        if is_tapped or not (is_same_game and is_same_pause and now.preferences == before.preferences):
            return Revisions(self.newest + 1, self.newest + 1)
        return self if now.camera.doubtful == before.camera.doubtful else replace(self, newest=self.newest + 1)


def _lesson_number(evening: Evening) -> int | None:
    return evening.teaching.lesson.number if evening.teaching.lesson else None


@dataclass(frozen=True)
class State:
    evening: Evening
    status: Status = field(default_factory=Status)
    navigation: Navigation = field(default_factory=Navigation)
    idle: Idle = field(default_factory=Idle)
    revisions: Revisions = field(default_factory=Revisions)
    guard: Guard | None = None

    @property
    def console(self) -> Console:
        return Console(self.evening, self.status, self.navigation)

    def view(self) -> View:
        revisions, is_asleep = self.revisions, self.idle.brightness == "off"
        return view_of(self.evening, self.status, revisions.newest, revisions.of_game, is_asleep=is_asleep)

    def screen(self) -> Screen:
        return current.current_screen(self.console)


def step(state: State, event: Input) -> tuple[State, list[LoopEffect]]:
    console, idle, guard = state.console, state.idle, state.guard
    replies: list[LoopEffect] = []
    match event:
        case Press() if idle.only_wakes(event):
            idle = Idle(woken_by=event.button)
        case Press() if guard and guard.stops(event) and not console.navigation.overlays:
            idle = Idle()
        case Press():
            console, idle, guard = current.on_press(console, event), Idle(), None
        case GuardTimerRang():
            guard = None
        case Tap():
            try:
                if not state.revisions.accept(event):
                    raise Refused(OUTDATED)
                console, idle, replies = _on_tap(console, event), Idle(), [Reply(event.reply, None)]
            except Refused as refusal:
                replies = [Reply(event.reply, refusal.why)]
        case Notice() if not console.status.has_console:
            notices = tuple(dict.fromkeys((*console.status.notices, event)))
            console = replace(console, status=replace(console.status, notices=notices))
        case Notice():
            console = current.on_notice(console, event)
        case WifiSeen(ends_a_change=True):
            console, idle = with_wifi_outcome(_on_report(console, event), event), Idle()
        case IdleTimerRang():
            idle = idle.darker()
            if idle.brightness == "off":  # a dark screen could not announce the pause
                console = replace(console, evening=teach.cancel(console.evening)).doing(actions.Aim(False))
            if idle.is_deserted:
                console = replace(console, evening=replace(console.evening, is_night_over=True))
        case _:
            console = _on_report(console, event)
            if isinstance(event, TableInUse | DiceResting) or console.evening.phase is not state.evening.phase:
                idle = Idle(woken_by=idle.woken_by)
    console = with_teaching_outcome(console, state.evening, event)
    if console.status.notices and console.evening.phase in (Phase.VERDICT, Phase.SETUP):
        lasting = tuple(each for each in console.status.notices if each.part != "view")  # that was about one round
        console = replace(console, status=replace(console.status, notices=lasting))
    guard = guard_after(state.console, console, event if isinstance(event, Press) else None) or guard
    timers: list[LoopEffect] = []
    if idle is not state.idle and idle.seconds_until_darker:
        timers.append(StartIdleTimer(idle.seconds_until_darker))
    if guard and guard is not state.guard:
        timers.append(StartGuardTimer(guard.seconds))
    evening = replace(console.evening, effects=())
    is_tapped = any(isinstance(each, Reply) and each.refusal is None for each in replies)
    revisions = state.revisions.after(state.evening, evening, is_tapped=is_tapped)
    after = State(evening, console.status, console.navigation, idle, revisions, guard)
    return after, [*console.evening.effects, *console.effects, *timers, *replies]


def _on_tap(console: Console, tap: Tap) -> Console:
    if isinstance(tap.action, WifiChange):
        return with_join_code(console.changing_wifi(tap.action))
    if isinstance(tap.action, ShowCodeOnTv):
        return console.showing_code_on_tv(tap.action.on)
    if isinstance(tap.action, CloseNotices):
        return replace(console, status=replace(console.status, notices=()))
    return current.after_outside_change(console, perform(console.evening, tap.action))


def _on_report(console: Console, report: Report | StatusReport) -> Console:
    if not isinstance(report, StatusReport):
        return current.after_outside_change(console, take_in(console.evening, report))
    console = replace(console, status=console.status.after(report))
    if isinstance(report, Fault | FaultCleared) and report.part == "camera":  # the game cares about no other part
        return _on_report(console, CameraHealth(has_failed=isinstance(report, Fault)))
    return console
