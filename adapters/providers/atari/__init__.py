"""`atari_py`, on ale-py."""
