"""Judges letter acuity, measured by the kiosk or read off a wall chart."""

import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from store.types.messages import UserError, say
from store.types.result import ACUITY, Result, Verdict

WORST_LOGMAR = 2.0
BEST_LOGMAR = -0.4
# Charts round their lines: 20/32 is 0.204 logMAR, 6/9.5 is 0.200, and 20/32 to 20/50 is 0.194.
CHART_ROUNDING_LOGMAR = 0.01
LINE_LOGMAR = 0.1
ADULT_YEARS = 18


def read_chart(text: str) -> float:
    """LogMAR from 20/40 or 6/12. A bare 0.3 could be decimal or logMAR, so it is refused."""
    if text.strip() == "0":  # not even the top line
        return WORST_LOGMAR
    number = r"\s*(\d+(?:[.,]\d+)?)\s*"
    if match := re.fullmatch(f"{number}/{number}", text):
        distance, size = (float(part.replace(",", ".")) for part in match.groups())
        if distance and size and BEST_LOGMAR <= (logmar := math.log10(size / distance)) <= WORST_LOGMAR:
            return logmar
    raise UserError(
        "Write the chart line as a fraction, such as 20/40 or 6/12 (for decimal 0.5, write 5/10)."
    )


def snellen(logmar: float) -> str:
    return f"20/{20 * 10**logmar:.0f}"


@dataclass(frozen=True)
class AcuitySettings:
    """The poorest line that passes, in each eye."""

    age_3: str = "20/50"
    age_4_to_5: str = "20/40"
    from_age_6: str = "20/32"
    adults: str = "20/40"
    lines_between_eyes: int = 2
    wall_chart: bool = False  # type results in, instead of testing on the screen

    def __post_init__(self) -> None:
        for line in (self.age_3, self.age_4_to_5, self.from_age_6, self.adults):
            if not 0 <= read_chart(line) <= 1:
                raise UserError("It must be from {low} to {high}.", low="20/20", high="20/200")
        if not 1 <= self.lines_between_eyes <= 5:
            raise UserError("It must be from {low} to {high}.", low=1, high=5)

    def passing_logmar(self, age_years: float) -> float:
        lines = (
            (4, self.age_3),
            (6, self.age_4_to_5),
            (ADULT_YEARS, self.from_age_6),
            (math.inf, self.adults),
        )
        return read_chart(next(line for below_years, line in lines if age_years < below_years))


def judge(logmar: Mapping[str, float | None], age_years: float, settings: AcuitySettings) -> Result:
    """`logmar` has a key for each seeing eye; None where the person could not do the test."""
    measured = [value for value in logmar.values() if value is not None]
    unable = False
    if measured and max(measured) > settings.passing_logmar(age_years) + CHART_ROUNDING_LOGMAR:
        verdict, reason = Verdict.REFER, say("Sight is below the level expected at this age.")
    elif not measured or len(measured) < len(logmar):
        verdict, reason, unable = Verdict.RETEST, say("The letter test could not be done."), True
    elif max(measured) - min(measured) >= settings.lines_between_eyes * LINE_LOGMAR - CHART_ROUNDING_LOGMAR:
        verdict, reason = Verdict.REFER, say("One eye sees clearly less than the other.")
    else:
        verdict, reason = Verdict.PASS, say("Sight is at the level expected at this age.")
    return Result(
        ACUITY,
        verdict,
        reason,
        unable=unable,
        measures={f"{eye}_logmar": value for eye, value in logmar.items()},
        settings=asdict(settings),
    )
