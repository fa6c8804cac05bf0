"""The classes and functions of old gym, on Gymnasium. `providers/gym` gives them their names."""
