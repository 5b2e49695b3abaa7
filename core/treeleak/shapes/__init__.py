"""Canonical forms of trees, and the leakage and covariates of a split."""
