"""SSIM (Wang and others, 2004), with that paper's 11 px Gaussian window, averaged over the colours."""

import cv2
import numpy as np

from cooksight.images import Array

REACH, SIGMA = 5, 1.5
DARKNESS, FLATNESS = (0.01 * 255) ** 2, (0.03 * 255) ** 2


def ssim(first: Array, second: Array) -> float:
    """Of two uint8 pictures of one size."""
    a, b = first.astype(np.float32) - 128, second.astype(np.float32) - 128  # float32 is then exact enough
    mean_a, mean_b = _local_mean(a), _local_mean(b)
    covariance = _local_mean(a * b) - mean_a * mean_b
    variances = _local_mean(a * a + b * b) - mean_a**2 - mean_b**2
    mean_a, mean_b = mean_a + 128, mean_b + 128
    light = (2 * mean_a * mean_b + DARKNESS) / (mean_a**2 + mean_b**2 + DARKNESS)
    return float((light * (2 * covariance + FLATNESS) / (variances + FLATNESS)).mean())


def _local_mean(values: Array) -> Array:
    return cv2.GaussianBlur(values, (2 * REACH + 1,) * 2, SIGMA)[REACH:-REACH, REACH:-REACH]
