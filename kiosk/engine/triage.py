"""The rules that turn results into one headline."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kiosk.engine import registry
from store.types.messages import say
from store.types.result import ACUITY, RED_FLAGS, Result, Verdict

HEADLINES = (Verdict.URGENT, Verdict.REFER, Verdict.RETEST, Verdict.PASS)
FAILURES_THAT_BLAME_EQUIPMENT = 3


def headline(results: Iterable[Result]) -> Verdict:
    verdicts = {result.verdict for result in results if result.counts}
    return next((verdict for verdict in HEADLINES if verdict in verdicts), Verdict.UNGRADED)


def shareable(results: Iterable[Result]) -> list[Result]:
    """The results that a list or the ordinary slip may show."""
    return [result for result in results if not confidential(result.test)]


def confidential(test: str) -> bool:
    return test not in (RED_FLAGS, ACUITY) and registry.battery(test).confidential


def after_second_try(result: Result, earlier: Result | None) -> Result:
    """Someone who twice could not do a vision test, on working equipment, may not see it well enough."""
    if result.counts and result.unable and earlier is not None and earlier.unable:
        return replace(result, verdict=Verdict.REFER, reason=say("The test could not be done in two tries."))
    return result


def equipment_suspect(failed_by_person: Sequence[bool]) -> bool:
    """Whether the headset failed on each of the last three people, given oldest first."""
    recent = failed_by_person[-FAILURES_THAT_BLAME_EQUIPMENT:]
    return len(recent) == FAILURES_THAT_BLAME_EQUIPMENT and all(recent)
