from gymport.adapters.gym.standin import keyboard

__whole__ = keyboard
