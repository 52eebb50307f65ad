"""What each measure is called for people."""

from scoring.visual_field.field_map import Region
from scoring.visual_field.measure import feature_name, summary_name
from store.types.messages import say
from store.types.recording import Eye

EYE_LABELS = {Eye.LEFT: say("Left eye"), Eye.RIGHT: say("Right eye")}
MODE_LABELS = {"smooth": say("gliding"), "displaced": say("jumping")}
AXIS_LABELS = {"x": say("across"), "y": say("up")}
REGION_LABELS = {
    Region.LEFT: say("slow on the left"),
    Region.RIGHT: say("slow on the right"),
    Region.UPPER: say("slow above"),
    Region.LOWER: say("slow below"),
    Region.UPPER_LEFT: say("slow at the upper left"),
    Region.UPPER_RIGHT: say("slow at the upper right"),
    Region.LOWER_LEFT: say("slow at the lower left"),
    Region.LOWER_RIGHT: say("slow at the lower right"),
    None: say("no part stands out"),
}
PROPERTY_LABELS = {
    "ped_amplitude": say("error peak"),
    "ped_mean_deg": say("error offset (°)"),
    "ped_sd_deg": say("error spread (°)"),
    "ped_adjusted_r2": say("error fit (R²)"),
    "ccg_amplitude": say("correlation peak"),
    "ccg_lag_s": say("lag (s)"),
    "ccg_sd_s": say("lag spread (s)"),
    "ccg_adjusted_r2": say("correlation fit (R²)"),
    "observation_noise_deg2": say("observation noise (°²)"),
    "cosine_similarity": say("path similarity"),
}
_FEATURE_LABELS = {
    (mode, axis, name): say("{mode}, {axis}: {measure}", mode=mode_label, axis=axis_label, measure=label)
    for mode, mode_label in MODE_LABELS.items()
    for axis, axis_label in AXIS_LABELS.items()
    for name, label in PROPERTY_LABELS.items()
}
LABELS = {feature_name(*key): label for key, label in _FEATURE_LABELS.items()} | {
    summary_name(side, *key): say("{eye}, {detail}", eye=eye_label, detail=label)
    for side, eye_label in EYE_LABELS.items()
    for key, label in _FEATURE_LABELS.items()
}
