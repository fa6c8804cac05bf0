"""What every layer uses. Importing it registers no env."""
