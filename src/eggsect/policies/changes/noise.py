"""Taking drift and spikes out of the runs.

Each run's log is what its value gives, plus the machine's level, plus noise. The level is a random
walk, and a Kalman filter forecasts it. Taking the forecast from each run removes the drift, so that
least squares can be used. A spike is a run far from the others of its kind, and gets less weight.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# The variance that each run adds to the level, as a share of the noise's. 0 is a steady machine.
DRIFTS = np.array([0, 0.03, 0.3, 3])
DRIFT_CHANCES = np.array([0.5, 0.25, 0.15, 0.1])
WIDTHS = np.geomspace(1e-4, 1, 28)  # Of the noise, in logs. The least stands for exact numbers.

_SPIKE = 3  # Widths from the median. Normal noise goes so far once in 370 runs.
_WIDTH_PER_MEDIAN_DISTANCE = 1.48  # For normal noise.
_FEWEST_TO_COMPARE = 5


def surprises(table: Array, weights: Array) -> tuple[Array, Array]:
    """By drift, and then by run after the first: how far each column is from its forecast.

    Then the variances of those distances, as multiples of the noise's own.
    """
    level, doubt = np.tile(table[0], (len(DRIFTS), 1)), DRIFTS + 1 / weights[0]
    distances, variances = [], []
    for row, own in zip(table[1:], 1 / weights[1:], strict=True):
        distances.append(row - level)
        variances.append(doubt + own)
        gain = doubt / variances[-1]
        level, doubt = level + gain[:, None] * distances[-1], gain * own + DRIFTS
    return np.stack(distances, axis=1), np.stack(variances, axis=1)


def run_weights(columns: Array, logs: Array) -> Array:
    """1 for a usual run, and less for one far from the median of those with the same columns.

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
    width = float(np.median(usual)) * _WIDTH_PER_MEDIAN_DISTANCE
    width *= 1 + _FEWEST_TO_COMPARE / len(usual)  # A width from a few runs is often far too small.
    limit = _SPIKE * max(width, WIDTHS[0])
    weights: Array = (limit / np.maximum(distances, limit)) ** 2
    return weights
