"""Errors whose message is one sentence, fit to show to the user."""

from collections.abc import Callable

Say = Callable[[str], None]  # is given the sentences that are no errors


class InputError(ValueError):
    """A picture, setting or data set that cannot be used."""


class CheckpointError(InputError):
    """A checkpoint that cannot be opened."""


class WriteError(InputError, OSError):
    """A file that cannot be written, as on a full disk."""


class TrainingError(RuntimeError):
    """A run that had to stop. Its last good state is kept."""
