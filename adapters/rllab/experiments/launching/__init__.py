"""Turning a launcher's calls into jobs, and running them."""
