import numpy as np
import pandas as pd
import pytest
from scipy import stats

from treeleak.stats.effects import group_effects, mean_interval, overall_effect, paired_differences


def test_mean_interval_is_the_one_sample_t_test():
    values = pd.Series([0.3, -0.1, 0.8, np.nan, 0.4])
    oracle = stats.ttest_1samp(values.dropna(), 0)
    found = mean_interval(values)
    assert found["n"] == 4
    assert (found["low"], found["high"]) == pytest.approx(tuple(oracle.confidence_interval()))
    assert found["p"] == pytest.approx(oracle.pvalue)


def test_one_value_has_no_interval_and_equal_values_have_no_width():
    assert np.isnan(mean_interval(pd.Series([1.0]))["low"])
    zeros = mean_interval(pd.Series([0.0, 0.0]))
    assert (zeros["low"], zeros["high"]) == (0, 0)


def test_a_pair_that_lacks_an_arm_is_left_out():
    arms = pd.DataFrame(
        {
            "replicate": [0, 0, 1],
            "items": 200,
            "treated_correct": [90, 70, 99],
            "control_correct": [65, 85, 10],
        }
    )
    found = paired_differences(arms, ["replicate"])
    assert found.to_dict("list") == {"replicate": [0], "difference": [5.0]}


def test_groups_count_once_whatever_their_replicates():
    replicates = pd.DataFrame({"group": list("aaaaaabb"), "difference": [0, 2] * 3 + [4, 6]})
    groups = group_effects(replicates, "group")
    assert overall_effect(groups)["estimate"] == 3
    assert overall_effect(groups.head(1))["high"] == groups.high[0]
    assert overall_effect(groups.head(0))["n"] == 0
