"""The paper’s published figures, and rebuilding its tables."""
