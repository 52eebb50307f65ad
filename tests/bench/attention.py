"""The attention model's boosted trees beside XGBoost, on simulated children. No clinical figure."""

import numpy as np
from scipy.stats import mannwhitneyu
from sklearn.metrics import roc_auc_score

from kiosk.batteries.attention import BATTERY
from kiosk.engine.cohort import simulated
from scoring.training.cohort import deal, from_visits
from scoring.training.learners import fit

PEOPLE_A_CLASS = 108  # 216 in all, as in the paper
COHORTS = 4
REPEATS = 5


def cohort_of(seed):
    sittings = [own[0] for own in simulated(BATTERY, PEOPLE_A_CLASS, seed).people]
    measured = [(each.participant, BATTERY.measure(each.load())) for each in sittings]
    people, visits = zip(*((person, [each]) for person, each in measured if not each.problem), strict=True)
    return from_visits(people, visits, by_eye=False)


def xgboost_scores(cohort, tested, **settings):
    """Selection is done here again, so that the peer shares none of our code."""
    from xgboost import XGBClassifier

    rows, labels = cohort.rows[~tested], cohort.labels[~tested]
    filled = np.where(np.isnan(rows), np.nanmedian(rows, axis=0), rows)
    chosen = mannwhitneyu(filled[labels], filled[~labels]).pvalue < BATTERY.recipe.select_below_p
    model = XGBClassifier(n_jobs=1, **settings).fit(rows[:, chosen], labels)
    return model.predict_proba(cohort.rows[tested][:, chosen])[:, 1]


def aucs(cohort, rng):
    """Ours, XGBoost with our settings, and XGBoost's defaults, on the same folds."""
    recipe, (setting,) = BATTERY.recipe, BATTERY.recipe.grid
    alike = {"n_estimators": recipe.trees, "colsample_bynode": 0.2}
    alike |= {name: setting[name] for name in ("learning_rate", "max_depth")}
    folds, scores = deal(cohort.labels, recipe.folds, rng), np.empty((3, len(cohort.labels)))
    for fold in range(recipe.folds):
        tested = folds == fold
        scores[:, tested] = (
            fit(cohort, ~tested, recipe, setting, rng).predict(cohort.rows[tested]),
            xgboost_scores(cohort, tested, **alike),
            xgboost_scores(cohort, tested),
        )
    return [roc_auc_score(cohort.labels, each) for each in scores]


def main():
    print(f"AUC over {REPEATS} repeats of five folds: ours, XGBoost set alike, XGBoost's defaults")
    results = []
    for seed in range(1, COHORTS + 1):
        cohort, rng = cohort_of(seed), np.random.default_rng(seed)
        results.append(np.mean([aucs(cohort, rng) for _ in range(REPEATS)], axis=0))
        print(f"  cohort {seed}", *(f"{auc:.3f}" for auc in results[-1]), sep="  ")
    print("  mean    ", *(f"{auc:.3f}" for auc in np.mean(results, axis=0)), sep="  ")


if __name__ == "__main__":
    main()
