# -*- coding: latin-1 -*-
"""A tour of Python 2. tour.txt is what Python 2.7.18 printed for it."""
import cPickle, csv, itertools, math, os, random, string, sys, tempfile
from collections import OrderedDict
from cStringIO import StringIO
from Queue import Queue

import tools.counter

print "division", 7 / 2, -7 / 2, 7 / 2.0, 7L / 2, True / 2
print tools.counter.halves.half(7), tools.counter.again(1)


class Box(object):
    __size = 9

    def shrink(self):
        self.__size /= 2
        return self.__size


n, cells, calls = 9, [9, 9.0], iter([0, 1])
n /= 2
cells[calls.next()] /= 2
cells[calls.next()] /= 2
print n, cells, Box().shrink()
print range(3) + map(abs, [-1]) + zip("ab", xrange(2)) + filter(None, [0, 5])
print map(None, "ab", "c"), filter(str.isdigit, "a1b2"), reduce(max, [1, 3, 2])
print round(0.5), round(-2.5), round(2.675, 2), round(1250, -2), math.floor(7.5) / 2, math.ceil(2.5) / 2
table = OrderedDict([("b", 1), ("a", 2)])
print table.keys()[0], table.values() + [3], table.items()[1], table.has_key("a"), table.iteritems().next()
for key in table.keys():
    del table[key]
print sorted([1, 3, 2], lambda a, b: cmp(b, a)), 0777, `5`, 1 <> 2, ur"\d", isinstance("a", basestring)
best = None
print 3 > best, best >= 0, max(best, -1), min(best, -1)
print ("%d apples") % 3
print 0.1 + 0.2, 1 / 3.0,
print
out = StringIO()
print >>out, "into", "a file"
print out.getvalue(), string.lowercase[:3], list(itertools.izip("a", "b")), sys.maxint > 0
print list(tools.counter.Countdown(3))


def norm((x, y), async=False):
    """Its parameter is a tuple."""
    return x * x + y * y, async


def pairs(items):
    items = iter(items)
    while True:
        yield items.next(), items.next()


print norm((3, 4), async=True), (lambda (a, b): a - b)((3, 1)), list(pairs(range(5))), norm.func_name
try:
    raise ValueError, "wrong"
except (KeyError, ValueError), error:
    print error.message
scope = {}
exec "found = 6" in scope
print scope["found"]


class Named(type):
    def __str__(cls):
        return "the class " + cls.__name__


class Money(object):
    __metaclass__ = Named

    def __init__(self, cents):
        self.cents = cents

    def __div__(self, parts):
        return Money(self.cents / parts)

    def __cmp__(self, other):
        return cmp(self.cents, other.cents)

    def __eq__(self, other):
        return self.cents == other.cents


print Money, (Money(7) / 2).cents, Money(1) < Money(2), len({Money(1): 1}), Queue().empty()
random.seed(3)
deck = range(8)
random.shuffle(deck)
print deck, random.randint(1, 99), random.choice("abcdef"), random.sample(range(50), 3), "%.9f" % random.random()

handle, path = tempfile.mkstemp()
with open(path, "w") as file:
    cPickle.dump([1, "a"], file)
print cPickle.load(open(path))
with open(path, "wb") as file:
    csv.writer(file).writerow(["x", 1])
print list(csv.reader(open(path, "rb")))
os.remove(path)


def own(map=lambda *args: "the user's own"):
    return map(1)


class Store(object):
    buffer = [1]
    doubled = buffer * 2


print own(), Store.doubled, "xrange" in globals()
