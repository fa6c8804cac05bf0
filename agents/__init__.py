"""Policies, training and the tools that compare policies."""
