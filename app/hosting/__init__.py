"""The server: its routes, its limits and its processes. It keeps nothing about a visitor."""
