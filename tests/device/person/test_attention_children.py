"""Against Loe et al. 2009, whose children were 8 to 13 years old."""

import numpy as np
import pytest

from device.simulated.children import attention_child
from store.types.scene import Ask
from tests.device.person.showing import CROSS, Showing, dot

# Mean and standard deviation of antisaccade errors, fixation errors and prosaccade latency.
PUBLISHED = {
    "typical": [(0.46, 0.21), (0.11, 0.14), (0.233, 0.039)],
    "affected": [(0.61, 0.22), (0.26, 0.19), (0.227, 0.038)],
}


def children(kind, count, ages=range(8, 14)):
    return [attention_child(kind, seed, age_years=ages[seed % len(ages)]) for seed in range(count)]


def tendencies(people):
    traits = [person.traits for person in people]
    return np.array(
        [(each.antisaccade_error_chance, each.early_look_chance, each.latency_s) for each in traits]
    )


def behaviour(person, trials=8):
    showing = Showing(person, refresh_hz=20)

    def respond(ask):
        showing.show(CROSS, 1.0)
        return showing.first_saccade(showing.show(dot((15, 0), ask), 1.0))

    away, held, towards = (
        [respond(ask) for _ in range(trials)] for ask in (Ask.LOOK_AWAY, Ask.WAIT_FOR_CUE, Ask.LOOK)
    )
    return (
        np.mean([saccade[1] > 0 for saccade in away if saccade]),
        np.mean([saccade is not None for saccade in held]),
        np.mean([saccade[0] for saccade in towards if saccade]),
    )


@pytest.mark.parametrize("kind", PUBLISHED)
def test_children_differ_as_much_as_published_and_no_more(kind):
    values, (means, sds) = tendencies(children(kind, 1800)), np.transpose(PUBLISHED[kind])
    assert (np.abs(values.mean(axis=0) - means) < 0.08 * sds).all()
    assert values.std(axis=0) == pytest.approx(sds, rel=0.08)


@pytest.mark.parametrize("kind", PUBLISHED)
def test_their_eyes_show_the_published_means(kind):
    values = np.array([behaviour(person) for person in children(kind, 150)])
    means, sds = np.transpose(PUBLISHED[kind])
    assert (np.abs(values.mean(axis=0) - means) < 0.25 * sds).all()


def test_younger_children_err_more_and_are_slower_and_less_even():
    young, old = children("typical", 200, [5]), children("typical", 200, [10])
    assert (tendencies(young).mean(axis=0) > 1.1 * tendencies(old).mean(axis=0)).all()
    spreads = [np.mean([person.traits.latency_spread for person in group]) for group in (young, old)]
    assert spreads[0] > 1.1 * spreads[1]
