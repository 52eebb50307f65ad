"""The check that the child hears the cue. Nothing on the screen tells when it comes."""

from random import Random

from store.types.recording import UNABLE
from store.types.scene import CENTRE, Ask, Picture, Scene
from tasks.attention.trials import CUE
from tasks.common import await_key
from tasks.script import Now, Script, Step, hold

TONES = 4
HITS_NEEDED = 3
STRAYS_ALLOWED = 1  # a child who presses all the time has shown nothing
WAIT_S = (2.0, 4.0)
ANSWER_S = 1.5
REWARD_S = 0.7

LISTENING = Scene((Picture(CENTRE, 6.0, "bell"),), Ask.PRESS_ON_CUE)
REWARD = Scene((Picture(CENTRE, 6.0, "tick"),))


def check(seed: int, now: Now) -> Script:
    rng = Random(seed)
    hits = strays = 0
    for _ in range(TONES):
        for step in hold(now, LISTENING, rng.uniform(*WAIT_S)):
            yield step
            strays += "space" in now.keys
        if strays > STRAYS_ALLOWED:
            break
        yield Step(LISTENING._replace(cue=True), ((CUE, None),))
        if (yield from await_key(now, LISTENING, ("space",), ANSWER_S)):
            hits += 1
            yield from hold(now, REWARD, REWARD_S)
        if hits == HITS_NEEDED:
            return
    yield Step(Scene(), ((UNABLE, None),))
