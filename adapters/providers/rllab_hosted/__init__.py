"""Runs a project's own copy of rllab, unedited."""
