"""The paper’s own networks, its baselines and its published figures."""
