from gymport.adapters.gym.standin.emulator import ALEInterface, get_game_path, list_games

__all__ = ["ALEInterface", "get_game_path", "list_games"]
