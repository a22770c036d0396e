"""Turns what the tracker sees of the board, the bet die and the cups into the game's reports."""

import math

from companion.game.camera_tasks import Scene
from companion.game.inputs import BetDie, BetMoved, BoardSeen, CupsUp, Report
from vision.board.board import Board
from vision.track.bet_die import Placing
from vision.track.limits import COVER_SECONDS, LYING_SECONDS
from vision.track.tracker import Tracker


class BoardWatch:
    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._was_found: bool | None = None
        self._round, self._bidding_until = 0, math.inf
        self._last_bid_at: float | None = None
        self._up_from = self._up_until = -math.inf  # the cups' latest spell of being up
        self._has_told_cups = False

    def reports(self, scene: Scene, is_challenged: bool, now: float) -> list[Report]:
        tracker, reports = self._tracker, list[Report]()
        board = tracker.board
        if (board or tracker.has_looked_for_board) and bool(board) != self._was_found:
            self._was_found = bool(board)
            reports.append(BoardSeen(scene.game, scene.round, self._was_found))
        if scene.round != self._round:
            self._round, self._last_bid_at = scene.round, None
        self._bidding_until = self._bidding_until if is_challenged else now
        if board is None:
            return reports
        for placing in tracker.take_placings():
            self._last_bid_at = self._last_bid_at if placing.is_unmoved or placing.was_found else placing.at
            is_after_call = is_challenged and placing.at > self._bidding_until + COVER_SECONDS
            reports.append(BetMoved(scene.game, scene.round, _bet_die(placing, board), is_after_call))
        if is_challenged:  # so that the same cups do not challenge again after an undo
            self._up_until, self._has_told_cups = now, True
        elif cups := self._cups_up(scene, board, now):
            reports.append(cups)
        return reports

    def _cups_up(self, scene: Scene, board: Board, now: float) -> CupsUp | None:
        """Once for each time that they go up. It waits a little for a bet die that is hidden."""
        lifted_at = self._tracker.cups_up(scene.everybody, scene.players, self._last_bid_at)
        if lifted_at is None:
            return None
        if now - self._up_until > COVER_SECONDS:
            self._up_from, self._has_told_cups = now, False
        self._up_until, placing = now, self._tracker.bet_die_at(lifted_at)
        if self._has_told_cups or (placing is None and now - self._up_from < LYING_SECONDS):
            return None
        self._has_told_cups = True
        return CupsUp(scene.game, scene.round, _bet_die(placing, board) if placing else None)


def _bet_die(placing: Placing, board: Board) -> BetDie:
    numbers = [int(name) for name in board.fields if name.isdigit()]
    seen = {name: value for name, value in vars(placing).items() if name != "at"}
    return BetDie(**seen, lap=max(numbers), has_star_fields=len(numbers) < len(board.fields))
