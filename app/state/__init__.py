"""What a visitor sees, as one value, and what there is to choose from."""
