"""What each measure in the summary is called for people."""

from store.types.messages import say

LABELS = {
    "prosaccade.latency_s": say("Looking at: reaction time (s)"),
    "prosaccade.latency_sd_s": say("Looking at: variation in reaction time (s)"),
    "antisaccade.error_share": say("Looking away: share that went the wrong way first"),
    "antisaccade.latency_s": say("Looking away: reaction time (s)"),
    "antisaccade.target_fixated": say("Looking away: share that found the place"),
    "antisaccade.unrelated_fixations": say("Looking away: stray looks a trial"),
    "delayed.early_share": say("Waiting: share that looked too soon"),
    "delayed.intrusive_saccade": say("Waiting: share that strayed from the cross"),
}
