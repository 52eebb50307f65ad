"""Simulated adults for the visual-field battery."""

from device.simulated.field import INTACT, Field, loss
from device.simulated.manner import with_manner
from device.simulated.person import HEALTHY, Person
from device.simulated.traits import Diagnosis, EyeTraits, Lot, Traits
from store.types.recording import Eye

AGES_YEARS = (18, 80)
GLAUCOMA = "glaucoma"
NEURO_OPHTHALMIC = "neuro-ophthalmic"
# How often each shape of loss occurs, loosely after the visual-field paper's patients.
SHAPE_WEIGHTS = {
    GLAUCOMA: {"arcuate": 5, "constricted": 4, "altitudinal": 1},
    NEURO_OPHTHALMIC: {"hemianopic": 4, "constricted": 2, "central": 2, "quadrant": 2, "altitudinal": 1},
}
SLOWING = {HEALTHY.name: 1.0, GLAUCOMA: 1.1, NEURO_OPHTHALMIC: 1.35}  # of the response to motion
HOMONYMOUS = ("hemianopic", "quadrant")  # from behind the chiasm, so on the same side in both eyes
BOTH_EYES_SHARE = 0.6  # of the other shapes
DEPTH_DB = (18.0, 0.5)  # median and spread; damaged places vary much from one day to the next


def field_adult(kind: str, seed: int, visit: int = 0) -> Person:
    """`kind` is "typical", "affected" or "restless"."""
    lot = Lot(f"visual-field/{kind}", seed, visit)
    if kind != "affected":
        return _adult(lot, seed, visit, INTACT, INTACT, HEALTHY, restless=kind == "restless")
    rng = lot.lasting
    name = rng.choice(list(SHAPE_WEIGHTS))
    [shape] = rng.choices(list(SHAPE_WEIGHTS[name]), list(SHAPE_WEIGHTS[name].values()))
    depth_db, right, up = lot.around(*DEPTH_DB), rng.choice((-1, 1)), rng.choice((-1, 1))
    field = loss(shape, depth_db, right, up)
    if shape in HOMONYMOUS:
        return _adult(lot, seed, visit, field, field, Diagnosis(name, Eye.BOTH))
    both = rng.random() < BOTH_EYES_SHARE
    fellow = loss(shape, depth_db * rng.uniform(0.4, 1.0), right, up) if both else INTACT
    worse = rng.choice(Eye.BOTH.sides)
    left, right_eye = (field, fellow) if worse is Eye.LEFT else (fellow, field)
    return _adult(lot, seed, visit, left.mirrored(), right_eye, Diagnosis(name, Eye.BOTH if both else worse))


def adult_with(left: Field, right: Field, diagnosis: Diagnosis, seed: int, visit: int = 0) -> Person:
    """Someone with the given fields, such as a perimeter's results read by `field.from_points`."""
    return _adult(Lot("visual-field/given", seed, visit), seed, visit, left, right, diagnosis)


def _adult(
    lot: Lot, seed: int, visit: int, left: Field, right: Field, diagnosis: Diagnosis, restless: bool = False
) -> Person:
    age_years = lot.lasting.randint(*AGES_YEARS)
    decades_past_50 = (age_years - 50) / 10
    slowness = lot.around(1 + 0.015 * decades_past_50, 0.09)
    slowing = SLOWING[diagnosis.name]
    traits = Traits(
        age_years=age_years,
        left=EyeTraits(lot.lasting.gauss(0, 0.06), left, lot.around(0.05, 0.25)),
        right=EyeTraits(lot.lasting.gauss(0, 0.06), right, lot.around(0.05, 0.25)),
        sensitivity_db=2.5 * lot.normal() - 0.5 * decades_past_50,
        latency_s=lot.around(0.245 * slowness, 0.05),
        tracking_delay_s=lot.around(0.084 * slowness * slowing, 0.12),
        catch_up_deg=lot.around(1.0, 0.2),
        pursuit_gain=1 - lot.around(0.08, 0.3),
        saccade_scatter=lot.around(0.1, 0.2),
        drift_deg_s=lot.around(0.25, 0.2),
        aim_deg=lot.around(0.12, 0.2),
    )
    return Person(with_manner(traits, lot, restless=restless), seed, visit, diagnosis)
