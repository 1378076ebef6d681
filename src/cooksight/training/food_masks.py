"""Find the food in unlabelled photos, with DINOv2 as the teacher.

People put the food in the middle of a photo and not on its border. That weak label trains a linear probe on
DINOv2's patch features, which tell dough from parchment far better than colour does.
"""

import os
from collections.abc import Sequence

import cv2
import numpy as np
import torch
import torch.nn.functional as F
import transformers
from torch import Tensor

from cooksight import images
from cooksight.images import Array
from cooksight.progress import Report
from cooksight.simulate.library import LONGEST, Entry, cut_out_mask

TEACHER = "facebook/dinov2-small"
GRID, PATCH = 24, 14


def write_masks(entries: Sequence[Entry], report: Report) -> None:
    """Put a mask beside every photo of a library that is not a cut-out and has no mask yet."""
    photos = {entry: images.read(entry.path, LONGEST) for entry in entries}
    photos = {entry: photo for entry, photo in photos.items() if cut_out_mask(photo) is None}
    if all(entry.mask_path.exists() for entry in photos):
        return
    has_food = torch.tensor([entry.state != "background" for entry in photos])
    chances = food_chances(patch_features(list(photos.values()), report), has_food)
    for (entry, photo), coarse in zip(photos.items(), chances.numpy(), strict=True):
        if not os.path.lexists(entry.mask_path):
            images.write(snap(photo, coarse), entry.mask_path)


def patch_features(photos: Sequence[Array], report: Report) -> Tensor:
    """(photos, GRID * GRID, 384) float32."""
    transformers.logging.disable_progress_bar()
    teacher = transformers.AutoModel.from_pretrained(TEACHER)
    features = []
    for start in range(0, len(photos), 8):
        squares = np.stack([images.resize(photo, GRID * PATCH, GRID * PATCH) for photo in photos[start : start + 8]])
        pixels = (torch.from_numpy(squares).permute(0, 3, 1, 2) / 255 - 0.45) / 0.226
        with torch.no_grad(), torch.autocast("cpu"):
            features.append(teacher(pixels).last_hidden_state[:, 1:].float())
        report("food masks", start + len(squares), len(photos))
    return torch.cat(features)


def food_chances(features: Tensor, has_food: Tensor) -> Tensor:
    """(photos, GRID, GRID): how likely each patch is food."""
    labels = torch.full((len(features), GRID, GRID), torch.nan)
    labels[:, [0, -1]] = labels[:, :, [0, -1]] = 0
    labels[:, 9:15, 9:15] = 1
    labels[~has_food] = 0
    labels = labels.flatten(1)
    for _ in range(3):
        chances = torch.stack([_spread(*photo) for photo in zip(features, _probe(features, labels), strict=True)])
        # Learning again from every sure patch, wherever it lies, removes the probe's liking for the middle.
        labels = torch.where(chances > 0.55, 1.0, torch.where(chances < 0.15, 0.0, torch.nan))
        labels[~has_food] = 0
    return chances.view(-1, GRID, GRID)


def snap(photo: Array, chances: Array) -> Array:
    """A coarse map of chances as a uint8 mask of the photo's size, its outline moved onto the photo's edges."""
    small = images.shrink(photo, 192)
    chances = cv2.resize(chances, small.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    classes = np.array([cv2.GC_BGD, cv2.GC_PR_BGD, cv2.GC_PR_FGD, cv2.GC_FGD], np.uint8)
    seeds = classes[np.digitize(chances, [0.15, 0.5, 0.85])]
    if 0.02 < (chances > 0.5).mean() < 0.98:
        cv2.setRNGSeed(0)
        cv2.grabCut(small, seeds, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    food = cv2.medianBlur(np.isin(seeds, classes[2:]).astype(np.uint8) * 255, 5)
    return cv2.resize(food, photo.shape[1::-1], interpolation=cv2.INTER_LINEAR)


def _probe(features: Tensor, labels: Tensor) -> Tensor:
    known = ~labels.isnan()
    inputs, targets = features[known][::3], labels[known][::3]
    weights = torch.zeros(features.shape[-1] + 1, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=30, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = F.binary_cross_entropy_with_logits(inputs @ weights[1:] + weights[0], targets)
        value = value + 3e-3 * weights[1:].square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return torch.sigmoid(features @ weights[1:] + weights[0]).detach()


def _spread(features: Tensor, chances: Tensor) -> Tensor:
    """Let patches of one photo that look alike share their chances."""
    directions = F.normalize(features - features.mean(0), dim=1)
    likeness = torch.softmax(directions @ directions.T / 0.1, dim=1)
    return likeness @ (likeness @ chances)
