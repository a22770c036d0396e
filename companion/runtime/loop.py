"""The one thread that owns the state. Everything else posts inputs to it and is handed views."""

import logging
import queue
import time
from collections.abc import Callable, Sequence
from typing import Protocol

from companion.flow.state import State
from companion.flow.step import begin, step
from companion.flow.viewing import view
from companion.messages.effects import (
    Effect,
    LogStart,
    LogSteps,
    LogWithdrawal,
    PowerOff,
    Remember,
    RenewSecret,
    Reply,
    Sound,
    StartTimer,
)
from companion.messages.inputs import Input, TimerRang
from companion.messages.steps import Counted
from companion.messages.view import View
from companion.store.game_log import GameLog
from companion.store.photos import PhotoStore
from hardware import service

Inbox = queue.SimpleQueue[Input | None]  # None ends the loop

log = logging.getLogger(__name__)


class Outputs(Protocol):
    """None of these may block."""

    def show(self, view: View) -> None: ...

    def do(self, effect: Sound | RenewSecret | PowerOff) -> None: ...


class Loop:
    def __init__(
        self,
        state: State,
        inbox: Inbox,
        game_log: GameLog,
        photos: PhotoStore,
        outputs: Outputs,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._inbox, self._log, self._photos, self._outputs, self._clock = inbox, game_log, photos, outputs, clock
        self._timers: dict[str, float] = {}
        self.state, effects = begin(state, game_log.newest)
        self._carry_out(effects, view(self.state))

    def run(self) -> None:
        service.notify("READY=1")
        interval, ping_at = service.watchdog_interval(), 0.0
        while True:
            if interval and self._clock() >= ping_at:
                service.notify("WATCHDOG=1")
                ping_at = self._clock() + interval
            self.ring_timers()
            wake_at = min([*self._timers.values(), *([ping_at] if interval else [])], default=None)
            try:
                event = self._inbox.get(timeout=None if wake_at is None else max(0, wake_at - self._clock()))
            except queue.Empty:
                continue
            if event is None:
                return
            try:
                self.handle(event)
            except Exception:  # one input is lost, and not the evening
                log.exception("An input could not be handled: %s", type(event).__name__)

    def ring_timers(self) -> None:
        for timer in [timer for timer, due in self._timers.items() if due <= self._clock()]:
            del self._timers[timer]
            self.handle(TimerRang(timer))

    def handle(self, event: Input) -> None:
        state, effects = step(self.state, event)
        shown = view(state)
        self.state = state
        self._carry_out(effects, shown)

    def _carry_out(self, effects: Sequence[Effect], shown: View) -> None:
        """Nothing is shown that a power cut could take back."""
        for effect in effects:
            if isinstance(effect, LogStart | LogSteps | LogWithdrawal | Remember):
                self._log.write(effect)
        self._outputs.show(shown)
        for effect in effects:
            match effect:
                case StartTimer(timer, seconds):
                    self._timers[timer] = self._clock() + seconds
                case Reply(to, refusal):
                    to(refusal)
                case LogSteps(_, steps):
                    tallies = [each.tally for each in steps if isinstance(each, Counted) and each.tally]
                    self._photos.keep(seen.photo for tally in tallies for seen in tally.sightings if seen.photo)
                case Sound() | RenewSecret() | PowerOff():
                    self._outputs.do(effect)
