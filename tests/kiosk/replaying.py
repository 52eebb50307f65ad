"""Shortens a full recording as the stopping rule would have, had it watched those very trials."""

from dataclasses import replace
from itertools import groupby


def replayed(referee, full):
    played, standing = [], None
    for _, trials in groupby(full.trials, key=lambda trial: (trial.viewing, trial.round)):
        if needed := [trial for trial in trials if not (standing and standing.spares(trial))]:
            played += needed
            standing = referee.standing(replace(full, trials=tuple(played)))
    kept = tuple(trial for trial in full.trials if not (standing and standing.spares(trial)))
    return replace(full, trials=kept, may_stop=True, stopped_early=len(kept) < len(full.trials))
