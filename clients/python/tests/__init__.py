"""Tests against real hubs. Run them from the directory above with `python3 -m unittest`."""
