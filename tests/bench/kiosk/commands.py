"""Every command, each in a process of its own."""

import json
import os
import shutil
from collections import defaultdict

import typer

from kiosk import cli
from kiosk.batteries import KEYS
from kiosk.engine import models, registry
from tests.bench import timing
from tests.bench.kiosk import inputs
from tests.store.making import PASSPHRASE
from tests.sync.computers import TODAY

NOT_TIMED = {"installer": "its time is the network's", "models rebuild": "see tests.bench.training"}


class Shell:
    def __init__(self, folder):
        self.folder, self.costs = folder, defaultdict(list)

    def __call__(self, command, *more, at="home", typed=PASSPHRASE):
        """The command names the row; `more` are arguments that differ from run to run."""
        home = os.environ | {"KIOSK_HOME": str(self.folder / at)}
        cost = timing.run("-m", "kiosk", *command.split(), *more, typed=typed, env=home, cwd=self.folder)
        self.costs[command if at != "hospital" else f"{command} (hospital)"].append(cost)
        return cost.printed


def without_input(kiosk):
    kiosk("--help")
    kiosk(
        "predictive-values", *["--tp", "31", "--fn", "4", "--tn", "33", "--fp", "2", "--prevalence", "0.05"]
    )
    for key in KEYS:
        kiosk(f"demo --headless --full --battery {key}", "--json")
    kiosk("doctor --quick")
    kiosk("markers", "markers.html")
    kiosk("guide", "guide.html")


def on_files(kiosk, scale):
    for command, battery in (
        ("events", "amblyopia"),
        ("tracking", "visual-field"),
        ("antisaccade", "attention"),
    ):
        kiosk(f"measure {command}", inputs.gaze_table(kiosk.folder / "gaze.csv", battery, scale), "--json")
    kiosk("pupils", inputs.eye_video(kiosk.folder / "eye.avi", scale), "--csv", "pupils.csv")
    kiosk("evaluate", inputs.feature_table(kiosk.folder / "features.csv", scale), "--json")
    kiosk("roster check", inputs.roster(kiosk.folder / "class.csv", scale), "--json")


def on_real_records(kiosk, scale):
    laptop, _recorded = inputs.laptop(kiosk.folder / "home", scale, practice=False)
    laptop.store.close()
    kiosk("roster import", inputs.roster(kiosk.folder / "class.csv", scale))
    kiosk("referrals", "stick", "--day", TODAY)
    kiosk("audit")
    kiosk("backup", "stick")
    kiosk("restore", "stick", at="spare")


def on_a_practice_programme(kiosk, scale):
    def van(command, *more):
        return kiosk(command, *more, "--practice", at="van")

    def hospital(command, *more, at="hospital", **options):
        return kiosk(command, *more, "--practice", at=at, **options)

    laptop, recorded = inputs.laptop(kiosk.folder / "van", scale, practice=True)
    laptop.store.close()
    hospital("hospital set-up", "Clinic", ".")
    (keys,) = kiosk.folder.glob("*.age")
    hospital("hospital restore-keys", keys, at="spare hospital")
    hospital("sync --again", "stick")
    fingerprint = json.loads(hospital("sites", "--json"))["fingerprint"]
    said = van("enrol", fingerprint, "--drop", "stick", "--name", "Van")
    hospital("enrol", said.split(":")[-1], "--drop", "stick")
    van("sync", "stick")
    hospital("sync", "stick")
    hospital("hospital worklist")
    hospital("hospital sample", inputs.BATTERY)
    hospital("hospital diagnoses", inputs.diagnoses(kiosk.folder / "diagnoses.csv", recorded))
    hospital("hospital readiness")
    hospital("train --quick")
    model = shutil.copy(models.shipped_path(registry.battery(inputs.BATTERY)), kiosk.folder / "new.model")
    hospital("models validate", model, "--other-hospital")
    hospital("models approve", model, "--clinician", "Clinician", typed="y")
    hospital("hospital send", model)
    van("models install", model)
    van("rescore")
    van("models list")
    van("models roll-back")
    van("follow-up")
    hospital("hospital report", "report.html")
    hospital("export fhir", "fhir")
    hospital("export research", "research")
    hospital("hospital revoke", "Van")
    hospital("hospital replace-keys", "stick")


def names(group, prefix=""):
    for name, command in group.commands.items():
        yield from names(command, f"{name} ") if hasattr(command, "commands") else [prefix + name]


def main(folder):
    kiosk = Shell(folder)
    without_input(kiosk)
    for scale in inputs.SCALES:
        kiosk.folder = folder / str(scale)
        (kiosk.folder / "stick").mkdir(parents=True)
        for part in on_files, on_real_records, on_a_practice_programme:
            part(kiosk, scale)
    print(f"{'Commands: usual input, then ten times':48}" + f"{'s':>10}{'CPU s':>7}{'MB':>6}" * 2)
    for command, costs in kiosk.costs.items():
        print(f"{command:48}", *(f"{each.wall_s:9.2f}{each.cpu_s:7.2f}{each.peak_mb:6.0f}" for each in costs))
    for name in names(typer.main.get_command(cli.build())):
        if not any(f"{command} ".startswith(f"{name} ") for command in kiosk.costs):
            print(f"{name:48} not timed: {NOT_TIMED.get(name, 'ADD IT TO THE BENCHMARK')}")
