"""The models on this computer: those we ship, and those installed in the data folder."""

from dataclasses import dataclass
from pathlib import Path

from kiosk.engine.battery import Battery
from kiosk.home import data_folder
from scoring.model import file
from scoring.model.model import Model
from store.files import write_whole
from store.types.messages import Message, UserError
from store.types.result import Evidence

SHIPPED = Path(__file__).parents[1] / "models"
ROLLED_BACK = ".rolled-back"


@dataclass(frozen=True)
class Installed:
    id: str
    in_use: bool
    rolled_back: bool
    model: Model | None
    problem: Message | None  # why `model` is None


def model_for(battery: Battery, simulated: bool) -> Model | None:
    """The newest installed model; for simulated people, failing that, the shipped one.

    A model that is damaged or does not fit leaves people ungraded: an older one never steps in unasked.
    """
    path = _in_use(battery, simulated) or (shipped_path(battery) if simulated else None)
    return _open(path, battery, simulated)[0] if path and path.exists() else None


def shipped_path(battery: Battery) -> Path:
    return SHIPPED / f"{battery.key}{file.SUFFIX}"


def install(battery: Battery, data: bytes, simulated: bool) -> Model:
    """Put a model to use. One that was installed before, even if rolled back since, changes nothing."""
    model = admitted(file.from_bytes(data), battery, simulated)
    history = _history(battery, simulated)
    earlier = next((path for path in history if _id(path) == model.id), None)
    # Writing over its earlier copy mends one that was damaged on the disk.
    number = int(history[-1].name[:6]) + 1 if history else 1
    save(model, earlier or _folder(battery, simulated) / f"{number:06}-{model.id}{file.SUFFIX}")
    return model


def installed(battery: Battery, simulated: bool) -> list[Installed]:
    """Newest first."""
    current = _in_use(battery, simulated)
    return [
        Installed(_id(path), path == current, path.suffix == ROLLED_BACK, *_open(path, battery, simulated))
        for path in reversed(_history(battery, simulated))
    ]


def roll_back(battery: Battery, simulated: bool) -> Model | None:
    """Stop using the newest installed model, and return the one that takes over."""
    path = _in_use(battery, simulated)
    if path is None:
        raise UserError("No model is installed for this test, so there is none to roll back.")
    path.rename(path.with_suffix(ROLLED_BACK))
    return model_for(battery, simulated)


def save(model: Model, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, file.to_bytes(model))


def check_fit(model: Model, battery: Battery) -> None:
    scope = model.manifest.scope
    made_for = (scope.battery, scope.protocol_version, scope.feature_version)
    if made_for != (battery.key, battery.protocol_version, battery.feature_version):
        raise UserError("The model was made for another test or version; train it again with this version.")


def admitted(model: Model, battery: Battery, simulated: bool) -> Model:
    check_fit(model, battery)
    if simulated and model.manifest.evidence is not Evidence.SIMULATED:
        raise UserError("A model of real patients is not for practice; install it in the real programme.")
    if not simulated and (bar := model.bar_to_real_people()):
        raise UserError(bar.template, **bar.values)
    return model


def _open(path: Path, battery: Battery, simulated: bool) -> tuple[Model | None, Message | None]:
    try:
        return admitted(file.read(path), battery, simulated), None
    except UserError as refusal:
        return None, refusal.message


def _folder(battery: Battery, simulated: bool) -> Path:
    return data_folder() / "models" / ("practice" if simulated else "real") / battery.key


def _history(battery: Battery, simulated: bool) -> list[Path]:
    numbered = _folder(battery, simulated).glob("[0-9]" * 6 + "-*")
    return sorted(path for path in numbered if path.suffix in (file.SUFFIX, ROLLED_BACK))


def _in_use(battery: Battery, simulated: bool) -> Path | None:
    return next((path for path in reversed(_history(battery, simulated)) if path.suffix == file.SUFFIX), None)


def _id(path: Path) -> str:
    return path.stem.partition("-")[2]
