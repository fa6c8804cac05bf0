"""What PyTorch 1 and earlier had, on top of the PyTorch that is installed."""
