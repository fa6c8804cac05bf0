from gymnasium.wrappers import HumanRendering

__all__ = ["HumanRendering"]
