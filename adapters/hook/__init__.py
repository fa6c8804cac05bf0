"""The import hook, which gives old programs the libraries that they were written for."""
