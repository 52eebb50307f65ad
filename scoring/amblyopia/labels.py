"""What each measure is called for people."""

from store.types.messages import say

LABELS = {
    "search.fixation_duration_mean_s": say("Counting: fixation length (s)"),
    "search.fixation_duration_sd_s": say("Counting: variation in fixation length (s)"),
    "search.fixation_dispersion_deg": say("Counting: spread within fixations (°)"),
    "search.refixations": say("Counting: returns to a place"),
    "search.saccade_amplitude_deg": say("Counting: size of eye jumps (°)"),
    "search.regressions": say("Counting: backward jumps"),
    "search.scan_path_entropy_bits": say("Counting: disorder of the path (bits)"),
    "search.eye_gap_sd_deg": say("Counting: wobble between the eyes (°)"),
    "grating.fixation_latency_s": say("Stripes: time to settle (s)"),
    "grating.drift_deg": say("Stripes: drift along the stripes (°)"),
    "grating.dispersion_deg2": say("Stripes: area covered by gaze (°²)"),
    "grating.small_saccades_per_min": say("Stripes: small jumps a minute"),
    "grating.eye_gap_sd_deg": say("Stripes: wobble between the eyes (°)"),
    "grating.eye_spread_difference_deg": say("Stripes: difference in the eyes' steadiness (°)"),
    "pursuit.tracking_error_deg": say("Following: distance from the dot (°)"),
    "pursuit.gain": say("Following: eye speed over dot speed"),
    "pursuit.smooth_gain": say("Following: eye speed over dot speed, without jumps"),
    "pursuit.catch_up_saccades_per_min": say("Following: catch-up jumps a minute"),
    "pursuit.onset_latency_s": say("Following: time to start (s)"),
    "pursuit.eye_gap_sd_deg": say("Following: wobble between the eyes (°)"),
    "pursuit.eye_error_difference_deg": say("Following: difference in the eyes' error (°)"),
}
