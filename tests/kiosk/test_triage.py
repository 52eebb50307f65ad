import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk import wording
from kiosk.engine import acuity, red_flags
from kiosk.engine.acuity import AcuitySettings, read_chart
from kiosk.engine.triage import after_second_try, equipment_suspect, headline
from store.types.messages import UserError, say
from store.types.result import Result, Verdict

GRADED = [Verdict.URGENT, Verdict.REFER, Verdict.RETEST, Verdict.PASS]


def result(verdict, **fields):
    return Result("acuity", verdict, say("Because."), **fields)


@given(st.lists(st.sampled_from(GRADED)), st.lists(st.sampled_from(Verdict)))
def test_the_headline_is_the_gravest_verdict_among_tests_that_can_be_graded(counted, uncounted):
    results = [result(each, counts=False) for each in uncounted] + [result(each) for each in counted]
    assert headline(results) is min(counted, key=GRADED.index, default=Verdict.UNGRADED)


def test_having_no_warning_sign_is_not_a_pass_by_itself():
    assert headline([red_flags.judge([])]) is Verdict.UNGRADED


def test_an_urgent_sign_outranks_one_found_before_it():
    white_pupil, squint, *_others = red_flags.TORCH_SIGNS
    found = red_flags.judge([squint, white_pupil])
    assert (found.verdict, str(found.reason)) == (Verdict.URGENT, "A white pupil")


@pytest.mark.parametrize(
    ("now", "before", "verdict"),
    [
        ({"unable": True}, {"unable": True}, Verdict.REFER),
        ({"unable": True}, None, Verdict.RETEST),
        ({"unable": True}, {"unable": False}, Verdict.RETEST),
        ({"unable": False}, {"unable": True}, Verdict.RETEST),
        ({"unable": True, "counts": False}, {"unable": True}, Verdict.RETEST),
    ],
)
def test_only_two_tries_on_working_equipment_at_a_graded_test_refer(now, before, verdict):
    earlier = before and result(Verdict.RETEST, **before)
    assert after_second_try(result(Verdict.RETEST, **now), earlier).verdict is verdict


def test_three_failures_in_a_row_point_at_the_equipment():
    assert equipment_suspect([False, True, True, True])
    assert not equipment_suspect([True, True])
    assert not equipment_suspect([True, True, False, True])


@pytest.mark.parametrize(
    ("age_years", "right", "left", "verdict"),
    [
        (3.9, "20/50", "20/50", Verdict.PASS),
        (4.0, "20/50", "20/50", Verdict.REFER),
        (5.9, "6/12", "6/12", Verdict.PASS),
        (6.0, "20/40", "20/32", Verdict.REFER),
        (6.0, "6/9.5", "20/25", Verdict.PASS),
        (40, "20/40", "20/32", Verdict.PASS),
        (40, "20/50", "20/50", Verdict.REFER),
        (8, "20/20", "20/32", Verdict.REFER),
        (3, "20/50", "20/32", Verdict.REFER),
        (8, "0", "20/20", Verdict.REFER),
        (8, None, "20/20", Verdict.RETEST),
        (8, None, "20/80", Verdict.REFER),
        (8, None, None, Verdict.RETEST),
    ],
)
def test_acuity_is_judged_by_age_and_by_the_difference_between_eyes(age_years, right, left, verdict):
    logmar = {eye: line and read_chart(line) for eye, line in (("right", right), ("left", left))}
    assert acuity.judge(logmar, age_years, AcuitySettings()).verdict is verdict


def test_someone_with_one_eye_is_judged_on_that_eye():
    assert acuity.judge({"left": 0.0}, 8, AcuitySettings()).verdict is Verdict.PASS


@pytest.mark.parametrize("typed", ["20/40", " 6 / 12 ", "5/10", "3/6,0"])
def test_chart_lines_are_read_in_any_unit(typed):
    assert read_chart(typed) == pytest.approx(math.log10(2))


@pytest.mark.parametrize("typed", ["0.3", "", "20/0", "0/20", "40/2", "20/40/1", "good"])
def test_a_chart_line_that_could_be_misread_is_refused(typed):
    with pytest.raises(UserError, match="fraction"):
        read_chart(typed)


def test_figures_are_rounded_for_people_and_never_to_certainty():
    assert [wording.one_in(share) for share in (0.18, 0.0017, 0.0)] == [6, 590, 10_000]
    assert [wording.percent(share) for share in (0.449, 0.014, 0.9983, 1.0)] == [
        "45",
        "1.4",
        "99.83",
        "99.99",
    ]
