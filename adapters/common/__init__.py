"""What every adapter uses. Nothing here imports the rest of `adapters`."""
