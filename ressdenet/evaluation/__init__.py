"""Measuring a model on whole data sets. The outcome is a scorecard."""
