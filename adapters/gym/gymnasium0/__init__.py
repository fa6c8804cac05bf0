"""The module paths and wrappers that Gymnasium 1.0 removed."""
