"""`table.loc[row][column] = x`, which wrote through to the table until pandas 3."""

import ast
import sys
from typing import Any

from ...hook.rewriting.nodes import Rewriter, Steps


class Chains(Rewriter):
    runtime = __name__
    helper = "__pandas2__"

    def visit_Assign(self, node: Any) -> Any:
        is_augmented = isinstance(node, ast.AugAssign)
        match [node.target] if is_augmented else node.targets:
            case [ast.Subscript(ast.Subscript() | ast.Attribute() as part) as target]:
                pass
            case _:
                return node
        steps = Steps(self.helper, node)
        if not is_augmented:
            node.value = steps.hold(node.value)
        owner = part.value = steps.hold(part.value)
        key: ast.expr
        if isinstance(part, ast.Subscript):
            key = part.slice = steps.hold(part.slice)
        else:
            key = ast.Constant(part.attr)
        target.value = steps.hold(part)
        steps.add(node)
        steps.add(ast.Expr(self.call("write_back", node, owner, key, target.value)))
        return steps.finish()

    visit_AugAssign = visit_Assign


def write_back(owner: Any, key: Any, part: Any) -> None:
    """Put a changed column into its table, and a row too if it was a view of that."""
    if type(part).__name__ != "Series" or (pd := sys.modules.get("pandas")) is None:
        return
    if isinstance(owner, pd.DataFrame):
        owner[key] = part
    elif type(owner).__name__ in ("_LocIndexer", "_iLocIndexer", "_LabelsOrPositions"):
        table = owner.obj
        if table.ndim == 2 and table.dtypes.nunique() == 1:
            owner[key] = part
