"""The CoNLL 2018 metrics, as sums of counts for each gold sentence."""
