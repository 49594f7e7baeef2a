"""A made-up data set that a tiny model learns in seconds."""

import numpy as np
from PIL import Image, ImageDraw

CLASSES = ["across", "down", "cross", "ring"]
TINY = {
    "preset": "quick",
    "convcnp_width": 8,
    "dilations": (1,),
    "convcnp_batch": 16,
    "convcnp_rate": 0.01,
    "width": 8,
    "state": 16,
    "solver_steps": 2,
    "classifier_batch": 32,
    "outlier_pool": 400,
}
# For any architecture, beside a ConvCNP that is already trained.
SMALL = TINY | {"repaired": False, "paper_sigmas": (1, 1), "members": 3, "calibration_images": 16}


def draw_shape(label, generator):
    """16 x 16 grey pixels."""
    pen = ImageDraw.Draw(picture := Image.new("L", (16, 16)))
    (x, y), ink = generator.integers(6, 10, 2), int(generator.integers(150, 256))
    if label in (0, 2):
        pen.line([x - 5, y, x + 5, y], ink, 3)
    if label in (1, 2):
        pen.line([x, y - 5, x, y + 5], ink, 3)
    if label == 3:
        pen.ellipse([x - 5, y - 5, x + 5, y + 5], outline=ink, width=2)
    return np.asarray(picture)[..., None]


def write_shapes(folder):
    """Sorted by class, as people's own data often is."""
    generator = np.random.default_rng(0)
    for split, each in (("train", 100), ("test", 25)):
        labels = np.repeat(np.arange(4), each)
        images = np.stack([draw_shape(label, generator) for label in labels])
        np.savez(folder / f"shapes_{split}.npz", images=images, labels=labels, classes=CLASSES)
    return folder


def as_options(settings):
    """The same settings for the command line."""
    return [
        str(word)
        for name, value in settings.items()
        for word in (f"--{name.replace('_', '-')}", *(value if isinstance(value, tuple) else [value]))
    ]
