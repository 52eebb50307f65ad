"""Mangled bundles and models get a clear refusal. Each run is a process with caps on memory and CPU time."""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import msgspec
import psutil
import pyrage
import pytest

from kiosk.engine import models, registry
from kiosk.engine.simulation import simulate
from scoring.model import file
from store import codec
from store.records import new_id
from store.sync.bundle import Bundle
from store.sync.envelope import seal
from store.sync.inbox import receive
from store.types.messages import UserError
from tests.sync.computers import programme

SPARE_MEMORY_BYTES = 300 * 2**20
CPU_CAP_S = 30
ODD_VALUES = (
    None,
    True,
    -1,
    0,
    2**63,
    2**64 - 1,
    float("nan"),
    "",
    "../x",
    "é" * 5000,
    b"",
    [],
    {},
    [[]] * 50,
)
NASTY_BYTES = (
    b"\xff\xff\xff\xff",
    b"\xdd\xff\xff\xff\xff",
    b"\xc6\x7f\xff\xff\xff",
    b"\x91" * 5000,
    b"[" * 5000,
    b"1e999",
)


def mangled(data, random):
    place = random.randrange(min(len(data), random.choice((400, 4000, len(data)))))
    length = random.choice((1, 1, 4, 64))
    return random.choice(
        (
            data[:place],
            data[:place] + data[place + length :],
            data[:place] + bytes([data[place] ^ 1 << random.randrange(8)]) + data[place + 1 :],
            data[:place] + random.randbytes(length) + data[place:],
            data[:place] + random.choice(NASTY_BYTES) + data[place + length :],
        )
    )


def with_odd_value(tree, random):
    """The same structure, with one value somewhere in it replaced."""
    if not tree or not isinstance(tree, dict | list) or random.random() < 0.1:
        return random.choice(ODD_VALUES)
    key = random.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    (changed := tree.copy())[key] = with_odd_value(tree[key], random)
    return changed


def spoilt(packed, random):
    if random.random() < 0.5:
        return mangled(packed, random)
    return msgspec.msgpack.encode(with_odd_value(msgspec.msgpack.decode(packed), random))


def cap_this_process():
    process = psutil.Process()
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + SPARE_MEMORY_BYTES,) * 2)
    process.rlimit(psutil.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + CPU_CAP_S,) * 2)


def refused(read, *data):
    try:
        read(*data)
    except UserError as refusal:
        assert str(refusal).endswith(".") and "\n" not in str(refusal) and len(str(refusal)) < 200
        return True
    return False


class UndoError(Exception):
    pass


def fuzz_bundles(random, rounds):
    hospital, van = programme(Path(tempfile.mkdtemp()), 1)
    van.screen()
    changes, keys, card = tuple(van.store.journal.changes()), van.site.keys, hospital.card
    body = codec.encode(Bundle(new_id(), new_id(), changes, receipts=(new_id(),)))
    whole = seal(body, keys, card)
    plain = pyrage.decrypt(whole, [pyrage.x25519.Identity.from_str(hospital.site.keys.identity)])
    recipient = pyrage.x25519.Recipient.from_str(card.recipient)
    stanza = whole[whole.index(b"-> X25519") :][:98]

    def is_refused(bundle):
        with pytest.raises(UndoError), hospital.store.atomic():
            outcome = refused(receive, hospital.site, bundle, hospital.site.peer)
            assert not (outcome and hospital.records())
            raise UndoError
        return outcome

    def signed(*its_changes):
        return seal(codec.encode(Bundle(new_id(), None, its_changes)), keys, card)

    cap_this_process()
    assert not is_refused(whole) and is_refused(whole.replace(stanza, stanza * 100_000))
    assert is_refused(signed(*changes[:1] * 20_000))
    session, outcomes = next(each for each in changes if each.trials), Counter()
    for _round in range(rounds):
        # Anyone can do these two, and none may get through.
        assert (bundle := mangled(whole, random)) == whole or is_refused(bundle)
        text = mangled(plain, random)
        if text[:55] == plain[:55] and text != plain:
            assert is_refused(pyrage.encrypt(text, [recipient]))
        # These need an enrolled laptop's key. What still makes sense may be taken in.
        change = random.choice(changes)
        outcomes[is_refused(seal(spoilt(body, random), keys, card))] += 1
        outcomes[is_refused(signed(replace(change, body=spoilt(change.body, random))))] += 1
        outcomes[is_refused(signed(replace(session, trials=(spoilt(session.trials[0], random),))))] += 1
    assert outcomes[True] > outcomes[False] > 0


def fuzz_models(random, rounds):
    battery = registry.battery("visual-field")
    whole = models.shipped_path(battery).read_bytes()
    recording = simulate(battery, "typical", 1)
    measurements, body = battery.measure(recording), whole.partition(b"\n")[2]

    def use(data):
        model = models.admitted(file.from_bytes(data), battery, simulated=True)
        if not model.objection(recording, measurements, 60):
            assert 0 <= model.grading(model.score(measurements), 0.035).probability <= 1

    cap_this_process()
    assert file.sealed(body) == whole and not refused(use, whole)
    header, _, arrays = body.partition(b"\n")
    outcomes = Counter()
    for _round in range(rounds):
        assert (data := mangled(whole, random)) == whole or refused(use, data)
        # With the checksum made good, the damage reaches the parser.
        odd_header = msgspec.json.encode(with_odd_value(msgspec.json.decode(header), random))
        for damaged in (
            mangled(body, random),
            header + b"\n" + mangled(arrays, random),
            odd_header + b"\n" + arrays,
        ):
            outcomes[refused(use, file.sealed(damaged))] += 1
    assert outcomes[True] > outcomes[False] > 0


@pytest.mark.parametrize("reader", ["bundles", "models"])
def test_seeded_fuzzing(reader, tmp_path):
    command = [sys.executable, "-m", __name__, reader, "8", "400"]
    run = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | {"TMPDIR": str(tmp_path)}
    )
    assert (run.returncode, run.stderr) == (0, "")


if __name__ == "__main__":
    reader, seed, rounds = sys.argv[1:]
    {"bundles": fuzz_bundles, "models": fuzz_models}[reader](Random(int(seed)), int(rounds))
