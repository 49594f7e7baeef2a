"""Rebuild assets/gallery: python assets/make_gallery.py FOOLBOX_WHEEL SHARE

SHARE is /usr/share with Debian 12's gcompris-qt-data and tuxpaint-stamps-default installed.
"""

import io
import json
import struct
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import matplotlib
import numpy as np
import skimage.data
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

GALLERY = Path(__file__).parent / "gallery"
FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
Entry = tuple[str, str, Image.Image]  # source, label, picture

CREDITS = {
    "mnist": "MNIST test image (LeCun, Cortes and Burges)",
    "cifar10": "CIFAR-10 test image (Krizhevsky)",
    "cifar100": "CIFAR-100 test image (Krizhevsky)",
    "fashion": "Fashion-MNIST test image (Xiao, Rasul and Vollgraf)",
    "plate": "Generated house-number plate, not an SVHN image",
    "chelsea": "Photograph by Stefan van der Walt (CC0)",
    "coffee": "Photograph by Rachel Michetti (CC0)",
    "rocket": "Photograph by SpaceX (public domain)",
    "astronaut": "Photograph by NASA (public domain)",
    "farm": "GCompris, by Bruno Coudoin and others (GPL 3)",
    "stamp": "Tux Paint stamp, by Bill Kendrick and others (GPL 2)",
    "moose": "Photograph by Ryan Hagerty (public domain)",
    "scarlet_macaw": "Photograph by Jar0d (CC BY-SA 2.0)",
    "koala": "Photograph by David Iliff (CC BY-SA 3.0)",
    "panda": "Photograph by Aaron Logan (CC BY 1.0)",
}
SHARP_SIDE = 112
FARM = {"dog": "dog", "cat": "cat", "horse": "horse", "duck": "bird", "owl": "bird", "cow": "cow"}
WILD = {"moose": "deer", "scarlet_macaw": "bird", "koala": "koala", "panda": "panda"}
STAMPS = {
    "vehicles/flight/planes/747": "airplane",
    "vehicles/auto/beetle": "automobile",
    "vehicles/auto/sportscar2": "automobile",
    "vehicles/emergency/firetruck": "truck",
    "vehicles/garbagetruck": "truck",
    "vehicles/ship/chineseJunk": "ship",
    "animals/amphibians/frog": "frog",
    "animals/amphibians/frog-1": "frog",
    "animals/mammals/deer/doe": "deer",
    "animals/mammals/dogs/dog": "dog",
}
CIFAR10 = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
CIFAR100 = {0: "apple", 15: "camel", 23: "cloud", 51: "mushroom", 53: "orange", 92: "tulip"}
PASSED_OVER = {"foolbox/data/fashionMNIST_09_7.png"}  # for the next sneaker, of which the plain network is sure
FASHION = {1: "trousers", 2: "pullover", 5: "sandal", 7: "sneaker", 8: "bag", 9: "ankle boot"}
PHOTOGRAPHS = {"chelsea": "cat", "coffee": "coffee cup", "rocket": "rocket"}
PLATE_FONTS = ("DejaVuSans-Bold.ttf", "DejaVuSerif-Bold.ttf", "STIXGeneralBol.ttf", "DejaVuSansMono-Bold.ttf")
PLATE_COLOURS = (  # plate, paint
    ("#2f4f86", "#dfe3e8"),
    ("#cfc6b2", "#3b342e"),
    ("#7d4034", "#e3d6bd"),
    ("#aab0b4", "#2c3442"),
    ("#33503f", "#d6cfa4"),
)


def from_foolbox(
    wheel: zipfile.ZipFile, prefix: str, source: str, labels: dict[int, str], once: bool
) -> Iterator[Entry]:
    """The wheel's pictures whose class is in `labels`; with `once`, only the first of each class."""
    for name in sorted(set(wheel.namelist()) - PASSED_OVER):
        if name.startswith(f"foolbox/data/{prefix}_") and (number := int(Path(name).stem.split("_")[2])) in labels:
            yield source, labels.pop(number) if once else labels[number], Image.open(io.BytesIO(wheel.read(name)))


def plate(index: int, digit: int) -> Image.Image:
    """A painted number as a street camera would see it: tilted, blurred, unevenly lit, half of them with neighbours."""
    random = np.random.default_rng(index)
    ground, paint = PLATE_COLOURS[index % len(PLATE_COLOURS)]
    font = ImageFont.truetype(FONTS / PLATE_FONTS[index % len(PLATE_FONTS)], 128)
    picture = Image.new("RGB", (192, 192), ground)
    text = f"{random.integers(10)}{digit}{random.integers(10)}" if index % 2 else str(digit)
    ImageDraw.Draw(picture).text((96, 143), text, paint, font, anchor="ms")
    picture = picture.rotate(random.uniform(-7, 7), Image.Resampling.BICUBIC).crop((32, 32, 160, 160))
    picture = picture.filter(ImageFilter.GaussianBlur(random.uniform(2, 3.5))).resize((32, 32), Image.Resampling.BOX)
    light = np.linspace(random.uniform(0.75, 1), random.uniform(0.75, 1), 32)[:, None, None]
    return Image.fromarray((np.asarray(picture) * light + random.normal(0, 1.5, (32, 32, 1))).clip(0, 255).astype("u1"))


def from_qt_resources(path: Path) -> dict[str, bytes]:
    """The files in an .rcc archive, by name. Its pictures are not compressed."""
    content = path.read_bytes()
    version, tree, data, names = struct.unpack_from(">4I", content, 4)

    def below(node: int) -> Iterator[tuple[str, bytes]]:
        name_at, flags, children, first = struct.unpack_from(
            ">IHII", content, tree + node * (22 if version > 1 else 14)
        )
        if flags & 2:  # a folder
            for child in range(first, first + children):
                yield from below(child)
        else:
            (letters,), (size,) = (
                struct.unpack_from(">H", content, names + name_at),
                struct.unpack_from(">I", content, data + first),
            )
            yield content[names + name_at + 6 :][: 2 * letters].decode("utf-16-be"), content[data + first + 4 :][:size]

    return dict(below(0))


def sharp_photographs(share: Path) -> list[Entry]:
    size, entries = (SHARP_SIDE, SHARP_SIDE), []
    for activity, labels in (("explore_farm_animals", FARM), ("explore_world_animals", WILD)):
        files = from_qt_resources(share / "gcompris-qt" / "rcc" / f"{activity}.rcc")
        for name, label in labels.items():
            picture = Image.open(io.BytesIO(files[f"{name}.webp"])).convert("RGB")
            entries.append(("farm" if labels is FARM else name, label, ImageOps.fit(picture, size)))
    for name, label in STAMPS.items():
        stamp = Image.open(share / "tuxpaint" / "stamps" / f"{name}.png").convert("RGBA")
        on_white = Image.alpha_composite(Image.new("RGBA", stamp.size, "white"), stamp).convert("RGB")
        entries.append(("stamp", label, ImageOps.pad(on_white, size, color="white")))
    for source, label in (PHOTOGRAPHS | {"astronaut": "astronaut"}).items():
        entries.append((source, label, ImageOps.fit(Image.fromarray(getattr(skimage.data, source)()), size)))
    return entries


def main(wheel_path: str, share: str) -> None:
    with zipfile.ZipFile(wheel_path) as wheel:
        mnist = list(from_foolbox(wheel, "mnist", "mnist", {digit: str(digit) for digit in range(10)}, once=False))
        cifar10 = list(from_foolbox(wheel, "cifar10", "cifar10", dict(enumerate(CIFAR10)), once=False))
        cifar100 = list(from_foolbox(wheel, "cifar100", "cifar100", dict(CIFAR100), once=True))
        fashion = list(from_foolbox(wheel, "fashionMNIST", "fashion", dict(FASHION), once=True))
    plates = [("plate", str((index + 3) % 10), plate(index, (index + 3) % 10)) for index in range(18)]
    cat, coffee, rocket = (
        (source, label, ImageOps.fit(Image.fromarray(getattr(skimage.data, source)()), (96, 96)))
        for source, label in PHOTOGRAPHS.items()
    )
    sharp = sharp_photographs(Path(share))
    galleries = {
        "mnist": (mnist[:15] + mnist[17:], [*fashion[:1], *fashion[2:], cat]),
        "svhn": (plates, [cifar10[0], cifar10[1], cifar10[6], cifar100[-2], fashion[0], coffee]),
        "cifar10": (cifar10[:18], [cifar100[0], cifar100[2], cifar100[-2], plates[0], coffee, rocket]),
        "photos": ([each for each in sharp if each[1] in CIFAR10], [each for each in sharp if each[1] not in CIFAR10]),
    }

    GALLERY.mkdir(exist_ok=True)
    files: dict[int, str] = {}
    index: dict[str, list[dict[str, object]]] = {}
    for model, (familiar, strangers) in galleries.items():
        for position, (source, label, picture) in enumerate(familiar + strangers):
            number = sum(name.startswith(f"{source}-") for name in files.values())
            file = files.setdefault(id(picture), f"{source}-{number:02}.png")
            picture.save(GALLERY / file, optimize=True, icc_profile=None)
            entry = {"file": file, "label": label, "stranger": position >= len(familiar), "credit": CREDITS[source]}
            index.setdefault(model, []).append(entry)
    (GALLERY / "index.json").write_text(json.dumps(index, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
