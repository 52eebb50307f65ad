"""`kiosk predictive-values`."""

from typing import Annotated

import typer

from kiosk.output import AsJson
from store.types.messages import UserError

app = typer.Typer()
MAX_COUNT = 10**9


@app.command("predictive-values")
def predictive_values(
    tp: Annotated[int, typer.Option(min=0, max=MAX_COUNT, help="Cases that were referred.")],
    fn: Annotated[int, typer.Option(min=0, max=MAX_COUNT, help="Cases that passed.")],
    tn: Annotated[int, typer.Option(min=0, max=MAX_COUNT, help="Healthy people who passed.")],
    fp: Annotated[int, typer.Option(min=0, max=MAX_COUNT, help="Healthy people who were referred.")],
    prevalence: Annotated[float, typer.Option(help="The share of cases among those screened, such as 0.05.")],
    as_json: AsJson = False,
) -> None:
    """What a referral and a pass are worth at a given prevalence, with 95% intervals."""
    from kiosk.reports.figures import print_figures
    from scoring import statistics

    if not 0 < prevalence < 1:
        raise UserError("The prevalence must lie between 0 and 1; write 5% as 0.05.")
    if not (tp + fn and tn + fp):
        raise UserError("The counts need at least one case (tp or fn) and one healthy person (tn or fp).")
    sensitivity, specificity = statistics.wilson(tp, tp + fn), statistics.wilson(tn, tn + fp)
    values = statistics.predictive_values(sensitivity, specificity, prevalence)
    estimates = {"sensitivity": sensitivity, "specificity": specificity, "ppv": values.ppv, "npv": values.npv}
    print_figures({"prevalence": prevalence, **estimates}, as_json)
