from tf_slim.ops.arg_scope import add_arg_scope, arg_scope

__all__ = ["add_arg_scope", "arg_scope"]
