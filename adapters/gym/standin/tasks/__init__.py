"""What gym's own envs did otherwise than Gymnasium's, from which they derive."""
