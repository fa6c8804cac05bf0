"""The Lasagne that rllab pinned, made from release 0.1 and what came after it."""
