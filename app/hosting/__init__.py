"""The server: its routes, its limits and its processes. It can forget any visitor at any time."""
