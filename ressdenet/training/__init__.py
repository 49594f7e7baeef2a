"""From a data set to a calibrated checkpoint. `run.train` reads top to bottom."""
