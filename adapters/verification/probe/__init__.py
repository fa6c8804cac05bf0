"""What runs inside the program, on both sides. It keeps to what Python 2.7 and 3 share."""
