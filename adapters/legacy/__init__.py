"""Hosting: the import hook that gives old programs the libraries that they were written for."""
