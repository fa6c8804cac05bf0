from typing import Any

import tf_slim

import tensorflow as tf

__whole__ = tf_slim


def embed_sequence(
    ids: Any,
    vocab_size: int | None = None,
    embed_dim: int | None = None,
    unique: bool = False,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    scope: Any = None,
    reuse: Any = None,
) -> Any:
    """`unique` only saved time."""
    with tf.variable_scope(scope, "EmbedSequence", [ids], reuse=reuse):
        shape = None if vocab_size is None else [vocab_size, embed_dim]
        table = tf_slim.model_variable(
            "embeddings", shape, tf.float32, initializer, regularizer, trainable
        )
        return tf.nn.embedding_lookup(table, ids)
