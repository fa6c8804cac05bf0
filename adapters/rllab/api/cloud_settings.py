"""The settings that rllab's EC2 set-up wrote. Launchers read them even when they run locally."""

import copy
from typing import Any


class _ForAnyRegion(dict[str, Any]):
    def __init__(self, blank: Any) -> None:
        self.blank = blank

    def __missing__(self, region: str) -> Any:
        return copy.deepcopy(self.blank)


def blank_cloud_settings() -> dict[str, Any]:
    return {
        "ALL_REGION_AWS_IMAGE_IDS": _ForAnyRegion(""),
        "ALL_REGION_AWS_KEY_NAMES": _ForAnyRegion(""),
        "ALL_REGION_AWS_SECURITY_GROUP_IDS": _ForAnyRegion([""]),
        "ALL_SUBNET_INFO": _ForAnyRegion(_ForAnyRegion("")),
        "BUCKET": "",
    }
