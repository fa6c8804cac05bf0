"""Collecting paths, in this process or in workers."""
