"""Shortens, seeds, sweeps and resumes a program's runs, and keeps a record of each."""
