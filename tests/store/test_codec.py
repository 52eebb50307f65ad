import zlib
from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from store import codec
from store.types.recording import ONSET, Track
from tests.store.making import trial

values = st.floats(-1e4, 1e4) | st.just(np.nan)


@given(st.lists(st.tuples(values, values, values, values), max_size=30), st.booleans())
def test_a_track_comes_back_within_half_a_step_with_its_gaps(rows, has_pupil):
    time_s, x_deg, y_deg, pupil_mm = np.array(rows).reshape(-1, 4).T
    track = Track(time_s, x_deg, y_deg, pupil_mm if has_pupil else None)
    back = codec.decode_trial(codec.encode_trial(replace(trial(), left=track, target=track)))
    np.testing.assert_allclose(back.left.time_s, time_s, rtol=0, atol=0.0000501)
    np.testing.assert_allclose([back.left.x_deg, back.left.y_deg], [x_deg, y_deg], rtol=0, atol=0.01251)
    np.testing.assert_allclose(back.target.x_deg, x_deg, rtol=0, atol=0.001001)
    if has_pupil:
        np.testing.assert_allclose(back.left.pupil_mm, pupil_mm, rtol=0, atol=0.01001)
    else:
        assert back.left.pupil_mm is None


def test_an_onset_still_falls_on_its_flip_and_conditions_keep_their_types():
    back = codec.decode_trial(codec.encode_trial(trial()))
    assert back.event(ONSET).time_s == back.target.time_s[7]
    assert [(each, type(each)) for each in back.conditions.values()] == [
        (0.5, float),
        (3, int),
        ("cat", str),
        (True, bool),
    ]


def test_encoding_again_loses_nothing_more():
    once = codec.encode_trial(trial())
    assert codec.encode_trial(codec.decode_trial(once)) == once


@given(st.data())
def test_damaged_bytes_raise_nothing_but_value_error(data):
    body = bytearray(codec.encode_trial(trial(duration_s=0.5)))
    place = data.draw(st.integers(0, len(body) - 1))
    with pytest.raises(ValueError):
        codec.decode_trial(bytes(body[:place]))
    body[place] = data.draw(st.integers(0, 255))
    with suppress(ValueError):
        codec.decode_trial(bytes(body))


def test_a_track_that_would_inflate_without_end_is_refused():
    packed = msgspec.msgpack.decode(codec.encode_trial(trial()))
    packed["left"]["deflated"] = zlib.compress(bytes(16 * (codec.MAX_SAMPLES + 1)))
    with pytest.raises(ValueError, match="too long"):
        codec.decode_trial(msgspec.msgpack.encode(packed))
