"""The stand-in gym. `modules/` gives these classes and functions their old names."""
