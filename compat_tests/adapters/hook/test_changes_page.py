"""The tables of changes in docs/changes.md. Run this module to write them anew."""

import itertools

from compat_tests.support import ROOT
from gymport.adapters.hook.reading.deciding import title_of
from gymport.adapters.hook.reading.releases import LIBRARIES
from gymport.adapters.hook.registry import all_changes
from gymport.adapters.hook.stack import release_key

PAGE = ROOT / "docs" / "changes.md"
START = "<!-- The rest of this page is generated from the Change entries. -->\n"


def releases(change):
    start = f"From {change.since}, before" if change.since else "Before"
    return f"{start} {change.release}"


def sentence(change):
    return change.summary + " Not restored." * (not change.has_remedy) + "†" * (not change.measured)


def tables():
    def order(x):
        return x.library, release_key(x.release), x.since or "", x.summary

    text = ""
    for library, own in itertools.groupby(sorted(all_changes(), key=order), lambda x: x.library):
        text += f"\n### {title_of(library)}\n\n"
        for label, group in itertools.groupby(own, releases):
            text += f"- **{label}:** {' '.join(map(sentence, group))}\n"
    return text


def test_the_page_lists_every_change():
    listed = PAGE.read_text(encoding="utf-8").partition(START)[2]
    assert listed == tables(), "Run: python -m compat_tests.adapters.hook.test_changes_page"


def test_each_change_is_of_a_library_that_a_stack_can_have():
    assert {change.library for change in all_changes()} <= set(LIBRARIES)


if __name__ == "__main__":
    before = PAGE.read_text(encoding="utf-8").partition(START)[0]
    PAGE.write_text(before + START + tables(), encoding="utf-8")
