"""The covariate statistics beside scikit-learn and pingouin, and `correlate` as a command."""

from pathlib import Path

import pandas as pd
import pingouin
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

from figures import Figure, best_seconds, command
from treeleak.stats import crossvalidation
from treeleak.stats.correlation import correlate

SEEDS = 1000
CONTROLS = ["train_sentences", "mean_test_length"]


def measure(reference: Path) -> list[Figure]:
    path = reference / "published" / "sogaard2020.csv"
    table = pd.read_csv(path).dropna(subset="las")
    predictors = [*CONTROLS, "dug"]

    def our_folds() -> None:
        crossvalidation._orders.cache_clear()  # so that shuffling is timed too
        crossvalidation.explained_variance(table, "las", predictors, SEEDS)

    def their_folds() -> None:
        x, y = table[predictors].to_numpy(), table.las.to_numpy()
        for seed in range(SEEDS):
            folds = KFold(3, shuffle=True, random_state=seed)
            cross_val_score(LinearRegression(), x, y, cv=folds, scoring="explained_variance")

    folds = best_seconds(our_folds)
    partial = best_seconds(lambda: correlate(table, "dug", "las", CONTROLS), 20)
    their_partial = best_seconds(
        lambda: pingouin.partial_corr(table, "dug", "las", CONTROLS, method="spearman"), 20
    )
    words = ["correlate", path, "--x=dug", "--y=las", *(f"--control={c}" for c in CONTROLS)]
    data = "Søgaard's 33 treebanks, two covariates"
    return [
        Figure(f"Cross-validation over {SEEDS:,} seeds", folds * 1000, "ms", method=data),
        Figure("Cross-validation against scikit-learn", best_seconds(their_folds, 1) / folds, "×"),
        Figure("Partial Spearman against pingouin", their_partial / partial, "×", method=data),
        Figure("correlate, whole command", best_seconds(lambda: command(*words)), "s", method=data),
        Figure("correlate --ols", best_seconds(lambda: command(*words, "--ols")), "s", method=data),
    ]
