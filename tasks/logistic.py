"""Logistic regression in which each coefficient may be held to a sign."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit


def fit_logistic(
    features: pl.DataFrame,
    truth: pl.Series,
    signs: Mapping[str, int],
    penalty: float,
    start: Mapping[str, float] | None = None,
) -> dict[str, float]:
    """Maximum likelihood, with a pull of strength `penalty` towards `start` (or zero). A sign of 0 leaves it free."""
    names = ["intercept", *signs]
    x, y = (
        features.with_columns(intercept=1.0).select(pl.col(names).cast(float)).to_numpy(),
        truth.to_numpy().astype(float),
    )
    prior = np.array([(start or {}).get(name, 0.0) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, moved = x @ weights, weights - prior
        value = (np.logaddexp(0, odds) - y * odds).sum() + penalty * (moved @ moved) / 2
        return value, x.T @ (expit(odds) - y) + penalty * moved

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in (0, *signs.values())]
    fitted = minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B", options={"maxiter": 2000, "ftol": 1e-13})
    return {name: round(float(weight), 3) + 0.0 for name, weight in zip(names, fitted.x, strict=True)}
