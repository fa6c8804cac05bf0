from gymport.adapters.legacy.mujoco.modules.mujoco_py import glfw

__whole__ = glfw
