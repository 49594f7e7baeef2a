"""Errors whose message is one sentence, fit to show to the user."""

import os
import sys
from collections.abc import Callable

from .phrases import Phrase

Say = Callable[[str], None]  # is given the sentences that are no errors


class InputError(ValueError):
    """A picture, setting or data set that cannot be used. One that the page can show keeps its values apart."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.phrase = Phrase(template, **values)
        super().__init__(self.phrase.worded({}))


class CheckpointError(InputError):
    """A checkpoint that cannot be opened."""


class WriteError(InputError, OSError):
    """A file that cannot be written, as on a full disk."""


class TrainingError(RuntimeError):
    """A run that had to stop. Its last good state is kept."""


def report_closed_pipe() -> int:
    """Say that the reader of standard output has gone, as `head` does, and give the exit status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush would fail again
    print("ressdenet: Stopped, because the output was closed.", file=sys.stderr)
    return 1
