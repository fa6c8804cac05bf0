"""Writes notebooks for tests."""

import json


def write_notebook(path, *sources, **metadata):
    code = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [{"cell_type": "markdown", "metadata": {}, "source": "# A lesson"}]
    cells += [code | {"source": source.splitlines(keepends=True)} for source in sources]
    content = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 2}
    path.write_text(json.dumps(content))
    return path
