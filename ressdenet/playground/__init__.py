"""A residual SDE in two dimensions, small enough to train in seconds and to see whole."""
