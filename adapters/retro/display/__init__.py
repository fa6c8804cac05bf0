"""Watching and playing a console, in a window or into a file."""
