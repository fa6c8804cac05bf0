"""What `gymport train` stores: the plan of a run, and the folder that holds its results."""
