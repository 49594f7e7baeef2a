"""Measurements of speed and quality. Run each from the repository's root: python -m benchmarks.NAME"""
