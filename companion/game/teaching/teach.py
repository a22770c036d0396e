"""Teaching a board: what the players' actions and the camera's reports do to a `Lesson`.

The old board stays in use until the new one has shown a bid back, and players have chosen to keep it.
"""

from dataclasses import replace

from companion.game import actions
from companion.game.effects import BoardJob, KeepBoard, Sound
from companion.game.evening import NOT_NOW, Evening, Phase
from companion.game.reports import BoardPictured, BoardStored, DiceResting, FieldsCounted
from companion.game.secrecy import may_hide_a_roll
from companion.game.teaching.lesson import FEWEST_NUMBERS, Lesson, LessonStage, usual_colour
from companion.game.teaching.track_marks import Marking, fill_in
from companion.game.teaching.track_walk import Stop, walk_of
from companion.rules.bid import MAX_BID
from companion.rules.phrase import Phrase, Refused, say
from companion.rules.play import start

CANCELLED, CAMERA_FAILED = say("Teaching was cancelled."), say("The camera failed.")


def begin(evening: Evening, action: actions.TeachBoard) -> Evening:
    """Begins a lesson. If one is going on, it starts again and keeps only what was said about the track's shape.

    Marking needs a sharp picture, and marks could be put on a rival's dice. So while a roll may be hidden, a phone's
    lesson is a walk too.
    """
    if not evening.devices.camera_works:
        raise Refused(say("There is no camera to teach"))
    setup = evening.preferences.setup if evening.phase is Phase.SETUP else evening.record.setup
    state = evening.teaching
    marking = replace(state.lesson.marking, marks=(), counted=()) if state.lesson else Marking()
    is_secret = may_hide_a_roll(evening)
    lesson = Lesson(state.lessons + 1, action.by_phone and not is_secret, start(setup), is_secret, marking=marking)
    state = replace(state, lesson=lesson, lessons=lesson.number, outcome=None)
    return replace(evening, teaching=state).causing(BoardJob.BEGIN)


def cancel(evening: Evening, why: Phrase = CANCELLED) -> Evening:
    """Ends the lesson, if there is one, and leaves the old board in use."""
    if evening.teaching.lesson is None:
        return evening
    return _ended(evening, _nothing_changed(evening, why)).causing(BoardJob.CANCEL)


def forget(evening: Evening, _: actions.ForgetBoard) -> Evening:
    """Has the taught board deleted."""
    if evening.teaching.stored_fields is None or evening.teaching.lesson:
        raise Refused(NOT_NOW)
    return _ended(evening, say("One moment")).causing(BoardJob.FORGET)


def act(evening: Evening, action: actions.LessonAction) -> Evening:
    """Carries out a player's action within the lesson, if its stage allows that."""
    if isinstance(action, actions.StopTeaching):
        return cancel(evening)
    lesson = evening.teaching.lesson
    if lesson is None:
        raise Refused(NOT_NOW)
    match action, lesson.stage:
        case actions.TakeBoardPicture(), LessonStage.CLEARING:
            return _with(evening, replace(lesson, stage=LessonStage.PICTURE))
        case actions.ChooseStarFields(on), LessonStage.CLEARING:
            return _with(evening, replace(lesson, marking=replace(lesson.marking, has_stars=on)))
        case actions.MarkTrack(marking), LessonStage.MARKING | LessonStage.TRYING if lesson.by_phone:
            return _with(evening, _marked(lesson, marking))
        case actions.VouchForField(), LessonStage.WALKING if lesson.walk.is_astray:
            return _walked(evening, lesson, (*lesson.stops[:-1], Stop(lesson.stops[-1].die, is_vouched_for=True)))
        case actions.RedoField(), LessonStage.WALKING if lesson.stops:
            return _with(evening, replace(lesson, stops=_one_field_fewer(lesson)))
        case actions.RedoField(), LessonStage.TRYING if lesson.stops:
            stops = _one_field_fewer(lesson) if len(lesson.fields) == len(lesson.names) else lesson.stops
            return _with(evening, replace(lesson, stops=stops, stage=LessonStage.WALKING))
        case actions.EndTrack(), LessonStage.WALKING:
            if not lesson.is_long_enough:
                raise Refused(say("A track goes up to {n} at least", n=FEWEST_NUMBERS))
            return _with(evening, replace(lesson, stage=LessonStage.TRYING))
        case actions.KeepTaughtBoard(), LessonStage.TRYING:
            return _kept(evening, lesson)
    raise Refused(NOT_NOW)


def take_picture(evening: Evening, report: BoardPictured) -> Evening:
    """The camera has its picture of the empty board, so the walking or marking can begin."""
    lesson = evening.teaching.lesson
    if lesson is None or (lesson.number, lesson.stage) != (report.lesson, LessonStage.PICTURE):
        return evening
    stage = LessonStage.MARKING if lesson.by_phone else LessonStage.WALKING
    return _with(evening, replace(lesson, stage=stage, size=(report.width, report.height))).causing(Sound.READING)


def take_count(evening: Evening, report: FieldsCounted) -> Evening:
    """Takes the camera's count of the fields between the marks, unless the marks have changed since."""
    lesson = evening.teaching.lesson
    if lesson is None or lesson.camera_task != report.task:
        return evening
    return _with(evening, replace(lesson, marking=replace(lesson.marking, counted=report.steps)))


def take_dice(evening: Evening, report: DiceResting) -> Evening:
    """Takes the dice that now lie at rest. During a walk, a single new one is the next stop of the bet die."""
    before = evening.teaching.lesson
    if before is None or before.number != report.lesson:
        return evening
    lesson = replace(before, dice=report.dice)
    fresh = [die for die in report.dice if die not in before.dice and lesson.may_be_bet_die(die)]
    if lesson.stage is LessonStage.WALKING and len(fresh) == 1:  # several new dice come from a lifted cup
        return _walked(evening, lesson, (*lesson.stops, Stop(fresh[0])))
    evening = _with(evening, lesson)
    return evening.causing(Sound.READING) if lesson.bid and lesson.bid != before.bid else evening


def take_stored(evening: Evening, report: BoardStored) -> Evening:
    """Tells the players what has become of the board's file."""
    evening = replace(evening, teaching=replace(evening.teaching, stored_fields=report.fields))
    outcome = {
        "found": None,
        "unusable": say("The board's file cannot be used: {cause}", cause=report.cause),
        "interrupted": _nothing_changed(evening, say("A restart ended the teaching.")),
        "saved": say("The new board is remembered."),
        "forgotten": say("The board is forgotten."),
        "failed": _nothing_changed(evening, say("The disk failed: {cause}.", cause=report.cause)),
    }[report.event]
    return replace(evening, teaching=replace(evening.teaching, outcome=outcome))


def _with(evening: Evening, lesson: Lesson) -> Evening:
    return replace(evening, teaching=replace(evening.teaching, lesson=lesson))


def _ended(evening: Evening, outcome: Phrase) -> Evening:
    return replace(evening, teaching=replace(evening.teaching, lesson=None, outcome=outcome))


def _nothing_changed(evening: Evening, why: Phrase) -> Phrase:
    if evening.teaching.stored_fields is None:
        return say("{why} No board was saved.", why=why)
    return say("{why} The old board is kept.", why=why)


def _marked(before: Lesson, marking: Marking) -> Lesson:
    if not FEWEST_NUMBERS <= marking.last <= MAX_BID:
        raise Refused(say("A track goes up to {n} at least", n=FEWEST_NUMBERS))
    lesson = replace(before, marking=marking, stage=LessonStage.TRYING if marking.marks else LessonStage.MARKING)
    if lesson.camera_task == before.camera_task:  # the camera will not count again
        lesson = replace(lesson, marking=replace(marking, counted=before.marking.counted))
    if marking.marks:
        fill_in(lesson.marking, lesson.names)  # refuses marks that make no track
    return lesson


def _walked(evening: Evening, before: Lesson, stops: tuple[Stop, ...]) -> Evening:
    """Takes the stops of a walk, and beeps for a new field, a die that is astray or the end of the track."""
    lesson = replace(before, stops=stops)
    if (lesson.walk.is_home and lesson.is_long_enough) or len(lesson.fields) == len(lesson.names):
        return _with(evening, replace(lesson, stage=LessonStage.TRYING)).causing(Sound.VERDICT)
    evening = _with(evening, lesson)
    if lesson.walk.is_astray:
        return evening.causing(Sound.CHALLENGE)
    return evening.causing(Sound.READING) if len(lesson.fields) > len(before.fields) else evening


def _one_field_fewer(lesson: Lesson) -> tuple[Stop, ...]:
    """The stops up to the last field but one. If the die is astray, only the stray stops are dropped."""
    stops, fields = lesson.stops, len(lesson.walk.places)
    wanted = fields if lesson.walk.is_astray else fields - 1
    while stops and ((walk := walk_of(stops)).is_astray or len(walk.places) > wanted):
        stops = stops[:-1]
    return stops


def _kept(evening: Evening, lesson: Lesson) -> Evening:
    if lesson.objection:
        raise Refused(lesson.objection)
    dice = [stop.die for stop in lesson.stops] + [die for _, die in lesson.on_the_track]
    keep = KeepBoard(tuple(lesson.fields.items()), usual_colour([die.colour for die in dice]))
    return _ended(evening, say("One moment")).causing(keep)
