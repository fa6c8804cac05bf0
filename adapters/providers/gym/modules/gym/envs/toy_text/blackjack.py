from gymnasium.envs.toy_text.blackjack import (
    cmp,
    deck,
    draw_card,
    draw_hand,
    is_bust,
    is_natural,
    score,
    sum_hand,
    usable_ace,
)

from gymport.adapters.gym.standin.builtin import BlackjackEnv

__all__ = [
    "BlackjackEnv",
    "cmp",
    "deck",
    "draw_card",
    "draw_hand",
    "is_bust",
    "is_natural",
    "score",
    "sum_hand",
    "usable_ace",
]
