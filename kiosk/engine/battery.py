"""What a battery is: one entry that joins its tasks, features, model and eligibility."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from store.types.messages import Message

if TYPE_CHECKING:  # every command imports this module, and most need none of these
    from device.simulated.person import Person
    from kiosk.engine.study import Study
    from kiosk.plots import Plot
    from kiosk.reports.page import Section
    from scoring.measurements import Measurements
    from scoring.recipe import Recipe
    from store.types.recording import Eye, Recording
    from store.types.screen import Screen
    from tasks.script import PlannedTrial
    from tasks.seating import Needs


class Kind(StrEnum):
    """The kinds of simulated person."""

    TYPICAL = "typical"
    AFFECTED = "affected"
    RESTLESS = "restless"


@dataclass(frozen=True)
class Question:
    """Asked before a battery is offered. The answer `unsuitable_if` skips it, for `reason`."""

    key: str
    text: Message
    unsuitable_if: bool
    reason: Message


@dataclass(frozen=True)
class Battery:
    key: str
    title: Message  # on the slip too, so it names what was tested and never a disease
    condition: Message  # what the hospital diagnoses, for its screens alone
    protocol_version: int
    feature_version: int
    prevalence: float  # unless the programme sets its own
    ages_years: tuple[int, int]  # inclusive
    questions: tuple[Question, ...]
    preparation: Message  # what the operator sees to before the headset goes on
    needs: "Needs"
    plan: "Callable[[int, Screen, Eye], list[PlannedTrial]]"  # from the seed, screen and seeing eyes
    simulate: Callable[[Kind, int, int], "Person"]  # from the kind, the person's seed and the visit's number
    measure: "Callable[[Recording], Measurements]"
    labels: dict[str, Message]  # for the measures in a summary
    plots: "Callable[[Recording], list[Plot]]"
    recipe: "Recipe"
    analyses: "Callable[[Study], list[Section]] | None" = None  # its own part of the model report
    rounds: int = 1  # in its plan; with more than one, a model may stop it early
    needed_to_refer: tuple[str, ...] = ()  # tasks that a referred person finishes all the same
    simulated_rate_hz: float = 30.0  # of the simulated eye cameras, and so of the shipped model
    needs_sound: bool = False
    vision_test: bool = True  # being unable to do it, twice, is a reason to refer
    confidential: bool = False  # its result is for the guardian alone, and on no list

    def suits_age(self, age_years: float) -> bool:
        return self.ages_years[0] <= int(age_years) <= self.ages_years[1]
