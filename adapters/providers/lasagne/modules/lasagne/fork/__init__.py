"""What the Lasagne of February 2016, which rllab pinned, has beyond release 0.1."""
