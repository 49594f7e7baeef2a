"""Errors whose message is one sentence, fit to show to the user."""


class InputError(ValueError):
    """A picture, setting or data set that cannot be used."""


class CheckpointError(InputError):
    """A checkpoint that cannot be opened."""
