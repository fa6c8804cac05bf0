"""Makes a seeded model repeat itself on TensorFlow.

Keras up to 2.3 does not order an optimizer's writes against its reads, so threads race on the step
counter and the weights. Here every read comes first, as it does on Theano.

`gymport verify` runs this file on the original stack too, so it keeps to what Python 2.7 has.
"""
# mypy: ignore-errors

import functools

_WRITES = {"Assign" + how + where for how in ("", "Add", "Sub") for where in ("", "VariableOp")}
_RELAYS = {"NoOp", "Identity", "ReadVariableOp"}


def reading_first(function, around=lambda graph: graph.as_default()):
    """Wraps `keras.backend.function`. Further ops are built in the context `around(graph)`."""

    @functools.wraps(function)
    def ordered(*args, **kwargs):
        built = function(*args, **kwargs)
        if hasattr(built, "updates_op"):  # An eager function has none.
            with around(built.updates_op.graph):
                built.updates_op = _after_the_reads(built.updates_op)
        return built

    return ordered


def _after_the_reads(group):
    """It builds copies, since a session that has seen an op ignores a later change to it."""
    members = sorted(set(_members(group)), key=lambda op: op._id)
    writes = [op for op in members if op.type in _WRITES and not op._get_control_flow_context()]
    others = [op for op in members if op not in writes]
    reads = [op.inputs[1].op for op in writes] + others
    if not writes or not _ancestors(reads).isdisjoint(writes):
        return group  # Whoever reads what was written has chosen an order.
    graph = group.graph
    with graph.control_dependencies([_joined(graph, reads)]):
        copies = [_copy(op) for op in writes]
    return _joined(graph, copies)


def _copy(op):
    dtypes = [x.dtype for x in op.outputs]
    return op.graph.create_op(op.type, list(op.inputs), dtypes, attrs=op.node_def.attr)


def _joined(graph, ops):
    with graph.control_dependencies(ops):
        return graph.create_op("NoOp", [], [])


def _members(op):
    if op.type not in _RELAYS or not op.control_inputs or op._get_control_flow_context():
        return [op]
    relayed = [op.inputs[0].op] if op.type == "Identity" else []
    return [x for earlier in list(op.control_inputs) + relayed for x in _members(earlier)]


def _ancestors(ops):
    found, waiting = set(), list(ops)
    while waiting:
        op = waiting.pop()
        if op not in found:
            found.add(op)
            waiting += [x.op for x in op.inputs] + list(op.control_inputs)
    return found
