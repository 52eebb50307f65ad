"""The public recordings whose events a person coded, and agreement with that coder."""

from typing import NamedTuple

import numpy as np

from scoring.events import list_events
from scoring.signals import runs
from store.tables import read_table
from store.types.recording import Track


class Coded(NamedTuple):
    track: Track  # resampled
    labels: np.ndarray  # at the track's times
    saccades: list  # start_s, end_s and amplitude_deg, from the original samples


def load(shared_data, rate_hz, offset_s=0.0):
    """Each recording as a camera at that rate would have sampled it."""
    for path in sorted((shared_data / "events").glob("*.csv")):
        table = read_table(path, ["time_s"])
        time_s, x_deg, y_deg = (table.numbers(key) for key in ("time_s", "x_deg", "y_deg"))
        labels = np.array(table.text("coder_label"))
        saccades = [
            (time_s[a], time_s[b - 1], np.hypot(x_deg[b - 1] - x_deg[a], y_deg[b - 1] - y_deg[a]))
            for a, b in zip(*runs(labels == "saccade"), strict=True)
        ]
        track, nearest = sampled(Track(time_s, x_deg, y_deg), rate_hz, offset_s)
        yield Coded(track, labels[nearest], saccades)


def sampled(track, rate_hz, offset_s):
    """The sample nearest to each frame of a slower camera, and its index."""
    frames_s = np.arange(offset_s, track.time_s[-1], 1 / rate_hz)
    nearest = np.round(np.interp(frames_s, track.time_s, np.arange(len(track.time_s)))).astype(int)
    return Track(frames_s, track.x_deg[nearest], track.y_deg[nearest]), nearest


def saccade_counts(found, coded, rate_hz):
    """Hits, false alarms and misses, matched one to one. Coded saccades under a degree count as neither."""
    unmatched, hits, misses = list(found), 0, 0
    for start_s, end_s, amplitude_deg in sorted(coded, key=lambda saccade: saccade[2] < 1):
        overlaps = [min(end_s, b) - max(start_s, a) for a, b in unmatched]
        matched = bool(overlaps) and max(overlaps) >= -1 / rate_hz
        if matched:
            del unmatched[np.argmax(overlaps)]
        if not amplitude_deg < 1:
            hits, misses = hits + matched, misses + (not matched)
    return np.array([hits, len(unmatched), misses])


def agreement(recordings, detect, rate_hz):
    """Saccade F1, and Cohen's kappa of fixation samples. `detect` gives the spans of each."""
    counts, ours, theirs = 0, [], []
    for recording in recordings:
        saccades, fixations = detect(recording.track)
        counts += saccade_counts(saccades, recording.saccades, rate_hz)
        time_s = recording.track.time_s
        fixating = np.zeros(len(time_s), dtype=bool)
        for start_s, end_s in fixations:
            fixating |= (time_s >= start_s) & (time_s <= end_s)
        ours.append(fixating)
        theirs.append(recording.labels == "fixation")
    ours, theirs = np.concatenate(ours), np.concatenate(theirs)
    chance = ours.mean() * theirs.mean() + (1 - ours.mean()) * (1 - theirs.mean())
    hits, false_alarms, misses = counts
    return 2 * hits / (2 * hits + false_alarms + misses), ((ours == theirs).mean() - chance) / (1 - chance)


def our_events(track):
    found = list_events([(1, track, track)])
    return [[(each.start_s, each.end_s) for each in events] for events in (found.saccades, found.fixations)]
