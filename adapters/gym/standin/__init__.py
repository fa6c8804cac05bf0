"""The modules that answer to `import gym` under `legacy_imports()`. See ../names.py."""
