"""What `ressdenet evaluate` measures, and its tables and figures."""
