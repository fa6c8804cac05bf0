NAMES: dict[str, str | dict[str, str]] = {}
