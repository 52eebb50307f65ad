"""Symptoms and signs that refer whatever the tests say."""

from collections.abc import Collection
from dataclasses import dataclass

from store.types.messages import Message, say
from store.types.result import RED_FLAGS, Result, Verdict


@dataclass(frozen=True)
class Flag:
    key: str
    text: Message
    verdict: Verdict


@dataclass(frozen=True)
class RedFlagSettings:
    """A programme may add to the lists. It cannot shorten them."""

    more_urgent: tuple[str, ...] = ()
    more_to_refer: tuple[str, ...] = ()


SYMPTOMS = (
    Flag("sudden_loss", say("Sudden loss of sight"), Verdict.URGENT),
    Flag("painful_red_eye", say("A painful red eye"), Verdict.URGENT),
    Flag("double_vision", say("New double vision"), Verdict.URGENT),
    Flag("flashes", say("Flashes of light with floating spots"), Verdict.URGENT),
)
TORCH_SIGNS = (
    Flag("white_pupil", say("A white pupil"), Verdict.URGENT),
    Flag("squint", say("An eye that turns in or out"), Verdict.REFER),
    Flag("drooping_lid", say("A drooping eyelid"), Verdict.REFER),
    Flag("nystagmus", say("Shaking eyes"), Verdict.REFER),
)


def symptoms(settings: RedFlagSettings) -> tuple[Flag, ...]:
    added = ((Verdict.URGENT, settings.more_urgent), (Verdict.REFER, settings.more_to_refer))
    return SYMPTOMS + tuple(
        Flag(text, Message("{text}", {"text": text}), verdict) for verdict, texts in added for text in texts
    )


def judge(found: Collection[Flag]) -> Result:
    """The reason names the gravest finding. All of them are kept as measures."""
    if not found:
        # Questions alone must never make the headline a pass.
        return Result(RED_FLAGS, Verdict.PASS, say("No warning sign was reported or seen."), counts=False)
    gravest = min(found, key=lambda flag: flag.verdict is not Verdict.URGENT)
    return Result(RED_FLAGS, gravest.verdict, gravest.text, measures={flag.key: 1.0 for flag in found})
