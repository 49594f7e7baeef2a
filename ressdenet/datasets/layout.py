"""Which folders are classes, and which are splits for training and testing."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import InputError, Say
from .listing import File, Folder

Classes = dict[str, list[File]]  # by name

ROLES = {
    "train": re.compile(r"train(ing)?(set|data)?|训练"),
    "test": re.compile(r"test(ing)?(set|data)?|eval(uation)?|测试"),
    "validation": re.compile(r"val(id(ation)?)?(set|data)?|dev|验证"),
}
NOT_PICTURES = {".txt", ".csv", ".json", ".md", ".xml", ".yaml", ".yml", ".zip", ".pdf", ".ipynb", ".py"}
CLEARLY_LARGER = 1.2  # an unnamed split is the training one only if it has so many times the files of any other


@dataclass(frozen=True)
class Layout:
    training: Classes
    test: Classes  # empty unless the folder has splits


def class_key(name: str) -> str:
    """Equal for names that people mean as one class. Single letters keep their case, as in an alphabet."""
    name = " ".join(name.split())
    return name if len(name) == 1 else name.casefold()


def find_layout(root: Folder, say: Say, splits: bool = True) -> Layout:
    """Without `splits`, the top folders are the classes, whatever they hold."""
    root = _unwrapped(root)
    if not root.folders:
        raise InputError(f"{root.path} has no folders: put the pictures of each class in a folder named after it.")
    found = _splits(root, say) if splits else []
    if not found:
        return Layout(_classes([root], say), {})

    by_role = {role: [split for split in found if _role(split.name) == role] for role in ROLES}
    test = by_role["test"] or by_role["validation"] or _smallest(found, by_role["train"])
    training = [split for split in found if split not in test]
    say(
        f"The folders in {root.path} are splits: {_names(training)} for training, and {_names(test) or 'none'} for "
        "testing. If they are classes, add --no-splits."
    )
    return Layout(_classes(map(_unwrapped, training), say), _classes(map(_unwrapped, test), say))


def _splits(root: Folder, say: Say) -> list[Folder]:
    """Splits hold the same folders as each other, and no pictures of their own. Names settle what that leaves open."""
    if _are_split_names(folder.name for folder in root.folders):
        found = [each for each in root.folders if _unwrapped(each).folders and _inner(each) & _inner(_training(root))]
        if not found:
            raise InputError(f"The folders in {root.path} are splits, but hold no folder for each class.")
        for folder in (each for each in root.folders if each not in found):
            say(f"Skipped {folder.path}: It is a split without the classes' folders.")
        return found
    if len(root.folders) < 2 or any(_holds_pictures(_unwrapped(folder)) for folder in root.folders):
        return []
    if all(_are_split_names(each.name for each in folder.folders) for folder in root.folders):
        return _turned_inside_out(root)
    inner = [_inner(folder) for folder in root.folders]
    largest = max(inner, key=len)
    return root.folders if all(len(names & largest) >= max(2, len(largest) / 2) for names in inner) else []


def _turned_inside_out(root: Folder) -> list[Folder]:
    """CLASS/SPLIT as SPLIT/CLASS."""
    splits: dict[str, Folder] = {}
    for folder in root.folders:
        for part in folder.folders:
            split = splits.setdefault(class_key(part.name), Folder(root.path / part.name))
            split.folders.append(Folder(folder.path, list(part.files_below())))
    return list(splits.values())


def _smallest(splits: list[Folder], named_for_training: list[Folder]) -> list[Folder]:
    """The split to test on, when none is named so."""
    by_size = sorted(splits, key=_size)
    if not named_for_training and _size(by_size[-1]) < CLEARLY_LARGER * _size(by_size[-2]):
        raise InputError(
            f"{_names(splits)} hold the same folders, so they look like splits, but none is named for training. "
            "Name one of them with --pictures, or add --no-splits if they are classes."
        )
    return [split for split in by_size if split not in named_for_training][:1]


def _classes(parents: Iterable[Folder], say: Say) -> Classes:
    files: dict[str, list[File]] = {}
    spellings: dict[str, Counter[str]] = {}
    for parent in parents:
        for file in parent.files:
            say(f"Skipped {file.path}: It is in no class's folder.")
        keys = {class_key(folder.name) for folder in parent.folders}
        for folder in parent.folders:
            found, key = _without_copies(folder, keys - {class_key(folder.name)}, say), class_key(folder.name)
            files.setdefault(key, []).extend(found)
            spellings.setdefault(key, Counter())[folder.name] += len(found)
    names = {key: " ".join(counts.most_common(1)[0][0].split()) for key, counts in spellings.items()}
    for key, counts in spellings.items():
        if len(counts) > 1:
            say(f"{', '.join(map(repr, counts))} are taken as one class, {names[key]!r}.")
    return {names[key]: files[key] for key in sorted(files, key=names.__getitem__)}


def _without_copies(folder: Folder, other_classes: set[str], say: Say) -> list[File]:
    """The files below a class's folder, but for any copy of the whole set that is nested in it."""
    inner = {class_key(each.name) for each in folder.folders}
    if len(inner) >= 2 and other_classes and len(inner & other_classes) > len(other_classes) / 2:
        say(f"Skipped the folders in {folder.path}: They are named like the classes, so they look like a copy.")
        return folder.files
    return [*folder.files, *(file for each in folder.folders for file in _without_copies(each, other_classes, say))]


def _unwrapped(folder: Folder) -> Folder:
    """Archives often put one folder round everything."""
    while len(folder.folders) == 1 and folder.folders[0].folders and not _holds_pictures(folder):
        folder = folder.folders[0]
    return folder


def _holds_pictures(folder: Folder) -> bool:
    return any(file.path.suffix.lower() not in NOT_PICTURES and file.path.suffix for file in folder.files)


def _role(name: str) -> str | None:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|训练|测试|验证", name)
    return next((role for role, pattern in ROLES.items() for word in words if pattern.fullmatch(word.lower())), None)


def _are_split_names(names: Iterable[str]) -> bool:
    """A lone "train" may be a class of vehicle."""
    roles = set(map(_role, names)) - {None}
    return "train" in roles and len(roles) > 1


def _training(root: Folder) -> Folder:
    return next(folder for folder in root.folders if _role(folder.name) == "train")


def _inner(folder: Folder) -> set[str]:
    return {class_key(each.name) for each in _unwrapped(folder).folders}


def _size(folder: Folder) -> int:
    return sum(1 for _ in folder.files_below())


def _names(folders: list[Folder]) -> str:
    return " and ".join(repr(folder.name) for folder in folders)
