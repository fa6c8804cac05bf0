# Random histories of dicts and sets. orders.txt has what Python 2.7.18 printed, on 64 bits.
import collections
import copy
import hashlib
import random

random.seed(0)
KINDS = [
    lambda: random.randint(-40, 300),
    lambda: "".join(random.choice("abcxyz_") for _ in range(random.randint(0, 6))),
    lambda: (random.randint(0, 9), random.randint(-3, 9)),
    lambda: random.randint(-99, 99) / 7.0,
    lambda: (("s", random.randint(0, 9)), random.random() < 0.5, 2 ** random.randint(60, 70)),
]


def keys(count):
    return [kind() for _ in range(random.randint(0, count))]


def filled(items):
    table = {}
    for key in items:
        table[key] = len(table)
    return table


def shrunk(table):
    for key in random.sample(table.keys(), len(table) // 2):
        table.pop(key)
    list(table)
    for key in keys(9):
        table[key] = 0
    return table


def deleted(table):
    for key in table.keys()[::3]:
        del table[key]
    return table


def changed(container, method, *arguments):
    {"update": lambda x: container.update(x), "minus": lambda x: container.difference_update(x)}[
        method
    ](*arguments)
    return container


def emptied(container):
    pop = (lambda: container.popitem()) if isinstance(container, dict) else container.pop
    return [pop() for _ in range(len(container))]


HISTORIES = [
    ("filled", lambda: filled(keys(100))),
    ("items", lambda: filled(keys(9)).items() + list(filled(keys(9)).itervalues())),
    ("comprehension", lambda: {key: 0 for key in keys(30)}),
    ("pairs", lambda: dict(zip(keys(30), range(30)))),
    ("copied", lambda: filled(keys(30)).copy()),
    ("made of a dict", lambda: dict(filled(keys(30)))),
    ("updated", lambda: changed(filled(keys(12)), "update", filled(keys(12)))),
    ("popped", lambda: shrunk(filled(keys(30)))),
    ("deleted", lambda: deleted(filled(keys(30)))),
    ("popitem", lambda: emptied(filled(keys(12)))),
    ("counted", lambda: collections.Counter(keys(20)).most_common(5)),
    ("ordered", lambda: collections.OrderedDict(filled(keys(9)))),
    ("literal", lambda: {kind(): 0, 1: 1, 2: 2, 30: 3, 41: 4, "f": 5, "g": 6, 77: 7, 18: 8}),
    ("set", lambda: set(keys(60))),
    ("set literal", lambda: {0, 8, 16, kind()}),
    ("set of a dict", lambda: set(filled(keys(30)))),
    ("union", lambda: set(keys(20)) | set(keys(20))),
    ("intersection", lambda: set(keys(60)) & set(keys(60))),
    ("difference", lambda: set(keys(60)) - set(keys(60))),
    ("symmetric", lambda: set(keys(30)) ^ set(keys(30))),
    ("lessened", lambda: changed(set(keys(60)), "minus", keys(90))),
    ("set popped", lambda: emptied({key for key in keys(20)})),
    ("set copied", lambda: copy.deepcopy(set(keys(20)))),
    ("hashes", lambda: map(hash, keys(5))),
]
for name, history in HISTORIES:
    seen = []
    for kind in KINDS:
        seen += [list(history()) for _ in range(8)]
    print name, hashlib.md5(repr(seen).replace("L", "").encode()).hexdigest()[:8]

q = dict(up=0, down=0, left=0, right=0)
first, second, third, fourth = q
print max(q, key=q.get), sorted(q, key=q.get), " ".join(q), first, [x for x in enumerate(q)]
print list(dict(a=1, bb=2, ccc=3, dddd=4, e=5, ff=6, ggg=7)), zip(q, *[q]), dict.fromkeys(q, {}).values()
print type(set()) is set, type(q) is dict, set("ab"), sum([[1]], []), "up" in q.keys()
