"""The files below a folder or inside a zip, as one kind of tree."""

import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from ..errors import InputError, Say
from ..files import name_of
from ..pictures.decode import MAX_FILE_BYTES, read_file

CLUTTER = {"__macosx", "@eadir", "$recycle.bin", "thumbs.db", "desktop.ini", "icon\r"}
ZIP_NAMES_ARE_UTF8 = 0x800
UNZIPPING_ERRORS = (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class File:
    path: Path  # for messages; in a zip, it is no path on disk
    read: Callable[[], bytes]


@dataclass(eq=False)
class Folder:
    path: Path
    files: list[File] = field(default_factory=list)
    folders: list["Folder"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return name_of(self.path)

    def files_below(self) -> Iterator[File]:
        yield from self.files
        for folder in self.folders:
            yield from folder.files_below()


def list_files(root: Path, say: Say) -> Folder:
    """Without hidden files and system clutter. Nothing is unpacked to disk."""
    return _list_zip(root) if root.is_file() else _list_folder(root, say)


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in CLUTTER


def _list_folder(root: Path, say: Say) -> Folder:
    """Links are followed last, so that a folder which is reached twice counts under its own name."""
    top = Folder(root)
    waiting: deque[tuple[Folder | None, Folder]] = deque([(None, top)])
    seen: dict[Path, Path] = {}
    while waiting:
        parent, folder = waiting.popleft()
        if parent and (first := seen.get(folder.path.resolve())):
            parent.folders.remove(folder)
            if first not in folder.path.parents:  # a link that leads back up needs no mention
                say(f"Skipped {folder.path}: It is a link to {first}.")
            continue
        seen[folder.path.resolve()] = folder.path
        for entry in _entries(folder.path):
            if entry.is_dir():
                folder.folders.append(below := Folder(entry))
                (waiting.append if entry.is_symlink() else waiting.appendleft)((folder, below))
            elif entry.is_file() or not entry.exists():  # a broken link is reported; reading a pipe would hang
                folder.files.append(File(entry, partial(read_file, entry)))
    return top


def _entries(folder: Path) -> list[Path]:
    try:
        entries = sorted(folder.iterdir(), key=name_of)
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be read: {error.strerror}.") from error
    return [entry for entry in entries if not _is_clutter(entry.name)]


def _list_zip(path: Path) -> Folder:
    try:
        archive = zipfile.ZipFile(path)
    except UNZIPPING_ERRORS as error:
        raise InputError(f"{path} is neither a folder nor a whole zip file.") from error
    folders: dict[tuple[str, ...], Folder] = {(): Folder(path)}
    for parts, member in sorted(((_parts(member), member) for member in archive.infolist()), key=lambda each: each[0]):
        if member.is_dir() or not parts or any(map(_is_clutter, parts)):
            continue
        for depth in range(1, len(parts)):
            if parts[:depth] not in folders:
                folders[parts[:depth]] = Folder(path.joinpath(*parts[:depth]))
                folders[parts[: depth - 1]].folders.append(folders[parts[:depth]])
        folders[parts[:-1]].files.append(File(path.joinpath(*parts), partial(_unzip, archive, member)))
    return folders[()]


def _parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    """macOS writes UTF-8 without saying so, and PowerShell writes backslashes."""
    name = member.filename
    if not member.flag_bits & ZIP_NAMES_ARE_UTF8:
        name = name.encode("cp437", "replace").decode(errors="backslashreplace").replace("\\x", "%")
    return PurePosixPath(name.replace("\\", "/").lstrip("/")).parts


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(MAX_FILE_BYTES + 1)
    except UNZIPPING_ERRORS as error:
        raise InputError("It cannot be unzipped: it is damaged, or has a password.") from error
