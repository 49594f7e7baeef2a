"""From a picture file to the pixels that a model expects."""
