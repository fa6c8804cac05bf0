from gymport.adapters.gym.standin.frames import HumanRendering

__all__ = ["HumanRendering"]
