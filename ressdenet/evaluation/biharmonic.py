"""Classical inpainting, as a control for the ConvCNP."""

import numpy as np
import torch
from skimage.restoration import inpaint_biharmonic

from ..damage import Damaged
from ..networks.convcnp import Reconstruction


def inpaint(damaged: Damaged) -> Reconstruction:
    """It has no uncertainty and removes no noise. An image with no pixel left stays black."""
    images, masks = damaged.pixels.cpu().numpy(), damaged.mask[:, 0].cpu().numpy()
    filled = [
        inpaint_biharmonic(image, ~mask, channel_axis=0) if mask.any() and not mask.all() else image
        for image, mask in zip(images, masks, strict=True)
    ]
    mean = torch.from_numpy(np.stack(filled)).to(damaged.pixels)
    return Reconstruction(mean, torch.zeros_like(mean))
