"""Runs a Python 2 project on Python 3, converting its files in memory."""
