"""One folder for each old library: its `provider.py`, its `modules/` and its changes."""
