import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from store.gaze_table import read_gaze_table, write_gaze_table
from store.types.messages import UserError
from store.types.recording import Track, Trial

HEADER = "trial,time_s,x_deg,y_deg"


@pytest.fixture
def read(tmp_path):
    def save_and_read(*lines, **options):
        (tmp_path / "gaze.csv").write_text("\n".join(lines), encoding="utf-8")
        return read_gaze_table(tmp_path / "gaze.csv", **options)

    return save_and_read


def test_trials_keep_their_names_and_order(read):
    trials = read(HEADER, "10,0,1,2", ",0.1,,", "b,0,3,4", "2.0,5,5,6", "10,0.2,7,8", "Total,,,")
    assert [trial.label for trial in trials] == [10, "b", 2]
    assert_array_equal(trials[0].left.x_deg, [1, np.nan, 7])
    assert trials[2].right.time_s.tolist() == [5]


LONG_FORMS = {
    "plain": lambda text: text,
    "quoted headings and CRLF": lambda text: text.replace("time_s", '"time_s"').replace("\n", "\r\n"),
    "NA": lambda text: text.replace(",,,,", ",,NA,NA,"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted note": lambda text: text.replace("é", '"é, 1"'),
    "clutter": lambda text: text.replace("\n4.0,", "\n# rest,,,,\n,,,,\n4.0,"),
}


@pytest.mark.parametrize("form", LONG_FORMS)
def test_a_long_table_is_read_as_a_short_one_is(read, form):
    names = {0: "1.10", 300: "1.1", 600: "b"}
    rows = [f"{at / 100},{names.get(at, '')},{',' if at % 7 == 0 else f'{at / 10},-1'}," for at in range(900)]
    rows[1] += "é"
    text = "\n".join(["Title", "time_s,trial,x_deg,y_deg,note", *rows])
    trials = read(LONG_FORMS[form](text))
    assert [str(trial.label).replace(",", ".") for trial in trials] == ["1.10", "1.1", "b"]
    at = np.arange(900)
    assert_array_equal(np.hstack([each.left.time_s for each in trials]), at / 100)
    assert_array_equal(np.hstack([each.left.x_deg for each in trials]), np.where(at % 7, at / 10, np.nan))


@pytest.mark.parametrize(("last", "message"), [("1,9,0,5,1", "more cells"), ("1,9,x,1", "not a number")])
def test_a_mistake_in_a_long_table_is_found_by_its_line(read, last, message):
    with pytest.raises(UserError, match=f"Line 802 .* {message}"):
        read(HEADER, *(f"1,{at / 100},0.5,1" for at in range(800)), last)


def test_one_eye_a_row_of_units_and_no_trial_column(read):
    (trial,) = read("Time (s),Right X (deg),Right Y (deg)", "[s],deg,deg", "0,1,2", "0.1,3,4")
    assert (trial.label, trial.right.y_deg.tolist()) == (1, [2, 4])
    assert np.isnan(trial.left.x_deg).all()


def test_eyes_that_take_turns_keep_their_own_times(read):
    rows = [f"{index / 60},{'1,1,,' if index % 2 else ',,2,2'}" for index in range(20)]
    (trial,) = read("time_s,left_x_deg,left_y_deg,right_x_deg,right_y_deg", *rows)
    assert_allclose(trial.left.time_s, np.arange(1, 20, 2) / 60)
    assert trial.right.x_deg.tolist() == [2] * 10


def test_newest_first_and_the_odd_repeated_row_are_put_right(read):
    rows = [f"1,{index / 30},{index},0" for index in range(40)]
    for saved in (rows[::-1], [*rows[:9], rows[8], *rows[9:]]):
        assert read(HEADER, *saved)[0].left.x_deg.tolist() == list(range(40))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ((HEADER,), "no rows with a time"),
        (("time_s,x_deg", "0,1"), "no column named y_deg"),
        (("trial,time_s", "1,0"), "no column named x_deg"),
        ((HEADER, "1,0,1,1", "1,33,1,1"), "in seconds"),
        ((HEADER, "1,0,1,", "1,0.1,2,"), "y_deg in gaze.csv is empty"),
        ((HEADER, "1,0,960,540"), "beyond 90 degrees"),
        ((HEADER, "1,0,1,1", "1,0.1,1,1", "1,0,1,1", "1,0.1,1,1"), "backwards at line 4"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(read, lines, message):
    with pytest.raises(UserError, match=message):
        read(*lines)


def test_a_missing_target_is_named_when_it_is_needed(read):
    with pytest.raises(UserError, match="target_x_deg"):
        read(HEADER, "1,0,1,1", needs_target=True)


@pytest.mark.parametrize("more", ["", ",target_y_deg"])
def test_a_target_without_a_height_is_level_with_the_centre(read, more):
    (trial,) = read(f"{HEADER},target_x_deg{more}", "1,0,1,1,", "1,0.1,1,1,7", needs_target=True)
    assert_array_equal(trial.target.y_deg, [np.nan, 0])


def test_an_export_reads_back_with_the_eyes_paired_and_the_target_as_shown(read):
    left_s = np.arange(5) / 10
    right_s = np.array([0.05, 0.15, 0.25, 0.45])
    flips = Track(np.array([0, 0.15, 0.25]), np.array([np.nan, 7, -7]), np.array([np.nan, 0, 0]))
    trial = Trial(
        "prosaccade", 4, 0.5, Track(left_s, left_s, -left_s), Track(right_s, right_s, right_s), flips
    )
    write_gaze_table(exported := io.StringIO(), [trial, Trial("empty", 5, 0, Track(), Track())])
    (found,) = read(exported.getvalue())
    assert found.label == 4
    assert_allclose(found.left.y_deg, -left_s)
    assert_allclose(found.right.x_deg, [np.nan, 0.1, 0.2, np.nan, np.nan])
    assert_array_equal(found.target.x_deg, [np.nan, np.nan, 7, -7, -7])
