"""A view state goes in, and JSON for the browser to draw comes out. Each tab has a module under its own name."""
