from gymport.adapters.providers.mujoco.modules.mujoco_py import glfw

__whole__ = glfw
