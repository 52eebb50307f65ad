import json

import numpy as np
import pytest

from scoring.visual_field.properties import LAGS_S, along, correlogram
from scoring.visual_field.tracking import align, clean
from store.types.recording import Track
from store.types.sampling import points
from tests.scoring.visual_field.traces import delayed, measured, public, thinned

GLITCH_SAMPLE = 1860
AUTHORS_NOISE_DEG = {11: 0.290, 17: 0.385, 25: 0.837}
LAG_RANGES_S = {"smooth": (0.15, 0.17), "displaced": (0.26, 0.30)}  # known to two decimals


def test_observation_noise_is_the_authors_and_lag_rises_with_blob_width(shared_data):
    found = [measured(public(shared_data, f"bonnen-width-{width}")).x for width in AUTHORS_NOISE_DEG]
    noise_deg = [each.observation_noise_deg2**0.5 for each in found]
    assert noise_deg == pytest.approx(list(AUTHORS_NOISE_DEG.values()), rel=0.01)
    assert found[0].ccg_lag_s < found[1].ccg_lag_s < found[2].ccg_lag_s


@pytest.mark.parametrize("mode", LAG_RANGES_S)
@pytest.mark.parametrize("rate_hz", [240, 60, 30])
def test_real_lags_and_an_added_delay(shared_data, mode, rate_hz):
    pairs, (low_s, high_s) = public(shared_data, f"sonda-{mode}"), LAG_RANGES_S[mode]
    lag_s = measured(thinned(pairs, 240 // rate_hz)).x.ccg_lag_s
    assert low_s <= round(lag_s, 2) <= high_s
    for delay_s in 0.025, 0.1, 0.3:
        later_s = measured(delayed(thinned(pairs, 240 // rate_hz), delay_s)).x.ccg_lag_s
        assert later_s - lag_s == pytest.approx(delay_s, abs=0.015)


@pytest.mark.parametrize("every", [1, 4])
@pytest.mark.parametrize("axis", ["x", "y"])
def test_the_glitch_makes_no_peak_at_lag_zero(shared_data, every, axis):
    def at_lag_zero(gaze, target):
        tracking = align(clean(gaze, gaze), target, 0, target.time_s[-1])
        return correlogram(along([tracking], axis)).y[np.abs(LAGS_S) < 0.03]

    def mended(track):
        at_deg = points(track)
        at_deg[GLITCH_SAMPLE] = at_deg[GLITCH_SAMPLE + 1]
        return Track(track.time_s, at_deg.real, at_deg.imag)

    pair = public(shared_data, "sonda-displaced")[5]
    assert abs(np.diff(points(pair[0]))[GLITCH_SAMPLE]) > 10
    glitched, sound = thinned([pair, map(mended, pair)], every)
    assert at_lag_zero(*glitched) == pytest.approx(at_lag_zero(*sound), abs=0.02)


def test_the_command_gives_the_ten_properties_and_null_for_what_it_cannot(shared_data, kiosk):
    done = kiosk("measure", "tracking", shared_data / "tracking" / "bonnen-width-11.csv", "--json")
    found = json.loads(done.stdout)
    assert len(found["x"]) == 10
    assert found["x"]["observation_noise_deg2"] == pytest.approx(0.29**2, rel=0.02)
    assert set(found["y"].values()) == {None}
