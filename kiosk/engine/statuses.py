"""What the operator is told at each point of a run."""

from kiosk.engine.updates import Phase, Status
from store.types.messages import Message, say
from store.types.recording import Eye
from store.types.screen import Screen

CALIBRATING = Status(Phase.CALIBRATION, say("Calibration"), say('Say: "Follow the dot with your eyes."'))
SEATING = Status(Phase.BRIEFING, say("Headset fit"), say("Follow the advice on the screen."), waiting=True)
VALIDATING = Status(Phase.CALIBRATION, say("Checking the headset"), CALIBRATING.instruction)
PAUSED = Status(
    Phase.PAUSED,
    say("Paused"),
    say("Finished trials are saved. Go on when the person is ready."),
    waiting=True,
)


def fit(viewing: Eye, screen: Screen, advice: Message | None) -> Status:
    if advice:
        return Status(Phase.FIT, say("Calibrate once more"), advice, waiting=True)
    cm = round(screen.distance_cm)
    instructions = {
        Eye.BOTH: say("Put the headset on, with the eyes {cm} cm from the screen.", cm=cm),
        Eye.LEFT: say("Cover the RIGHT eye. Put the headset on, {cm} cm from the screen.", cm=cm),
        Eye.RIGHT: say("Cover the LEFT eye. Put the headset on, {cm} cm from the screen.", cm=cm),
    }
    return Status(Phase.FIT, say("Headset fit"), instructions[viewing], waiting=True)


def trial(practice: bool, again: bool) -> Status:
    title = say("Trying it out") if practice else say("Testing")
    if again:
        return Status(Phase.TRIAL, title, say("That trial did not go well, so it is being repeated."))
    return Status(Phase.TRIAL, title, say("Stay quiet and watch. The test runs by itself."))


def fault(what: Message) -> Status:
    return Status(Phase.FAULT, say("Equipment fault"), what)
