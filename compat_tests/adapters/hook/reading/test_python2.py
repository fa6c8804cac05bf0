import pytest

from gymport.adapters.hook.reading.python2 import is_python2


@pytest.mark.parametrize(
    "source",
    [
        "print 'a'",
        "exec 'a'",
        "try: pass\nexcept E, e: pass",
        "raise E, 'why'",
        "x = 0777",
        "x = 10L",
        "x = `1`",
        "1 <> 2",
        "f = lambda (a, b): a",
        "def f(a, (b, c)): pass",
        "if 1:\n\tx = 1\n        y = 2",
    ],
)
def test_python_2_is_recognised(source):
    assert is_python2(source.encode())


@pytest.mark.parametrize("source", ["print('a')", "x = = 1", "print(1", "def f(:", "\0"])
def test_python_3_and_its_mistakes_are_not(source):
    assert not is_python2(source.encode())
