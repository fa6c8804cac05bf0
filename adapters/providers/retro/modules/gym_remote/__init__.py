"""The client of the Retro Contest, which plays a game here in place of one on its server."""
