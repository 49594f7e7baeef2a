"""Made-up photographs of a few things: each is another cut of one of the gallery's pictures."""

import numpy as np
from PIL import Image

from ressdenet.files import ASSETS

THINGS = {"dog": "farm-00.png", "parrot": "scarlet_macaw-00.png", "coffee": "coffee-01.png"}


def write_snapshots(folder, count, seed=0, things=THINGS):
    """Returns the files by class."""
    generator, files = np.random.default_rng(seed), {}
    for name in things:
        (folder / name).mkdir(parents=True)
        picture = Image.open(ASSETS / "gallery" / THINGS[name])
        files[name] = [folder / name / f"{number}.jpg" for number in range(count)]
        for file in files[name]:
            box = generator.integers((0, 0, 88, 88), (25, 25, 113, 113)).tolist()
            picture.rotate(generator.uniform(-12, 12), Image.Resampling.BICUBIC).crop(box).resize((160, 160)).save(file)
    return files
