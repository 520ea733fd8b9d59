"""Taking drift and spikes out of the runs.

Each run's log is what its value gives, plus the machine's level, plus noise. The level is a random
walk, and a Kalman filter follows it. What the filter did not foresee is free of drift, so least
squares can be used on it. A spike is a run that the others can't explain, and gets less weight.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# The walk's variance a run, as a share of the noise's: from a steady machine to a wandering one.
DRIFTS = np.array([0, 0.03, 0.3, 3])
DRIFT_CHANCES = np.array([0.5, 0.25, 0.15, 0.1])
WIDTHS = np.geomspace(1e-4, 1, 28)  # Of the noise, in logs. The least stands for exact numbers.

_UNKNOWN = 1e12  # The variance of the level before any run.
_SPIKE = 3  # Widths from the forecast. Normal noise goes so far once in 370 runs.
_WIDTHS_A_MEDIAN = 1.48
_FEWEST_TO_COMPARE = 5
_ALONE = 0.95  # The leverage of a run that fixes its own forecast.


class Filtered(NamedTuple):
    """By drift, and then by run: each column's forecast from the runs before, and its variance.

    There is one more of each than there are runs, for the run to come. The variances are in
    units of the noise's own, and leave that out.
    """

    forecasts: Array
    variances: Array


def follow(columns: Array, weights: Array, drifts: Array = DRIFTS) -> Filtered:
    runs = len(columns)
    variances = np.full((len(drifts), runs + 1), _UNKNOWN)
    for row, drift in zip(variances, drifts.tolist(), strict=True):
        variance, later = _UNKNOWN, []
        for weight in weights.tolist():
            later.append(variance := 1 / (1 / variance + weight) + drift)
        row[1:] = later
    gains = (variances[:, :-1] / (variances[:, :-1] + 1 / weights))[:, :, None]
    # Each forecast keeps a share of the last and adds a share of the run. Joining those steps in
    # ever longer spans takes a few array operations, where a loop would take some for every run.
    kept, forecasts = 1 - gains, np.zeros((len(drifts), runs + 1, columns.shape[1]))
    added = forecasts[:, 1:]
    added[:] = gains * columns
    for span in (2**power for power in range(runs.bit_length())):
        added[:, span:] += kept[:, span:] * added[:, :-span]
        kept[:, span:] = kept[:, span:] * kept[:, :-span]
    return Filtered(forecasts, variances)


def weights_for_spikes(columns: Array, weights: Array, drift: float) -> Array:
    """New weights, by how far each run is from what all of the others say of it.

    The last column holds the logs, and the rest explain them.
    """
    forwards, backwards = (
        follow(columns[::way], weights[::way], np.array([drift])) for way in (1, -1)
    )
    from_past, from_future = 1 / forwards.variances[0, :-1], 1 / backwards.variances[0, -2::-1]
    level_variance = 1 / (from_past + from_future)
    missed = columns - level_variance[:, None] * (
        from_past[:, None] * forwards.forecasts[0, :-1]
        + from_future[:, None] * backwards.forecasts[0, -2::-1]
    )
    variance = level_variance + 1 / weights
    products = np.einsum("ti,tj->ij", columns[:, :-1], missed / variance[:, None])
    inverse = np.linalg.pinv(products[:, :-1], rcond=1e-10, hermitian=True)
    causes = missed[:, :-1]
    leverage = (np.einsum("ti,ij->tj", causes, inverse) * causes).sum(axis=1) / variance
    residuals = missed[:, -1] - causes @ (inverse @ products[:, -1])
    if (count := (compared := leverage < _ALONE).sum()) < _FEWEST_TO_COMPARE:
        return weights
    others = np.where(compared, 1 - leverage, 1)
    spread = np.sqrt(np.maximum(1, 1 + variance / others - 1 / weights))
    distances = compared * abs(residuals) / others / spread
    # A spike also drags the others' forecasts, so try the width without the worst run as well.
    squares = residuals**2 / variance / others
    without_worst = columns[:, -1] @ (residuals / variance) - (compared * squares).max()
    free = len(columns) - columns.shape[1] - 1
    widths = [np.median(distances[compared]) * _WIDTHS_A_MEDIAN]
    if free >= _FEWEST_TO_COMPARE:
        widths.append(np.sqrt(max(0, without_worst) / free))
    return _weights(distances, min(widths), count)


def first_weights(columns: Array, logs: Array) -> Array:
    """By each run's distance from the median of the runs with its columns, if there are enough.

    A spike drags a mean so far that other runs look odd too. It can't drag a median.
    """
    groups = defaultdict(list)
    for run, row in enumerate(columns):
        groups[row.tobytes()].append(run)
    distances, usual = np.zeros(len(logs)), list[float]()
    for runs in (runs for runs in groups.values() if len(runs) > 2):
        distances[runs] = abs(logs[runs] - np.median(logs[runs]))
        usual += sorted(distances[runs])[1:]  # The nearest run may be the median itself.
    if len(usual) < _FEWEST_TO_COMPARE - 1:
        return np.ones(len(logs))
    return _weights(distances, float(np.median(usual)) * _WIDTHS_A_MEDIAN, len(usual))


def _weights(distances: Array, width: float, runs: int) -> Array:
    # A width from a few runs is often far too small.
    limit = _SPIKE * max(width * (1 + _FEWEST_TO_COMPARE / runs), WIDTHS[0])
    weights: Array = (limit / np.maximum(distances, limit)) ** 2
    return weights
