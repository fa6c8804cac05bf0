import ast
import codecs

import pytest

from gymport.adapters.hook.reading.program import Program
from gymport.adapters.runs.overrides.planning import plan
from gymport.common.errors import UsageError


@pytest.fixture
def edited(tmp_path):
    """Gives the text of the script, and then of each module, after these settings."""

    def edit(script, *assignments, **modules):
        files = []
        for name, source in {"main": script, **modules}.items():
            files.append(tmp_path / f"{name.replace('__', '/')}.py")
            files[-1].parent.mkdir(parents=True, exist_ok=True)
            files[-1].write_bytes(source if isinstance(source, bytes) else source.encode())
        made = plan(assignments, Program(str(files[0]), [str(tmp_path)]))
        texts = [made.edit(file.read_bytes()) for file in files]
        texts = texts if isinstance(script, bytes) else [text.decode() for text in texts]
        return texts if modules else texts[0]

    return edit


# What is in «» is replaced, and nothing else is.
@pytest.mark.parametrize(
    "source, assignment, new",
    [
        ("f(a, n=«9», m=2)  # n=9\nprint('n=9', n == 9)", "n=3", "3"),
        ("N = «10 * M»\nif x: N = «5»\nuse(N)\nN = 0", "N=3", "3"),
        ("A, N = 1, «2»; M = 2", "N=3", "3"),
        ("class C:\n    n: int = «2»", "C.n=3", "3"),
        ("def f(a, n: int = «9»): pass\nf(n=«8»)", "n=3", "3"),
        ("def f(n=«9»):\n    g(n=n)", "n=3", "3"),
        ("def f(n=«9»): pass\nf(n=«config['n']»)", "n=3", "3"),
        ("n = «9»\ndef f(x):\n    n = len(x)\n    g(n=self.n)", "n=3", "3"),
        ("f(n=«config['n']»)", "n=3", "3"),
        ("c = {'n': «9», 'm': {'n': «8»}}\nc['n'] = «7»\nd = dict(n=«6»)", "n=3", "3"),
        ("c = {'n': 9, 'm': {'n': «8»}}\nd = dict(n=6)", "m.n=3", "3"),
        ("c = dict(n=9, m=dict(n=«8»))", "m.n=3", "3"),
        ("f(n=9)\na.g(key=lambda x, n=1: x, n=«8»)", "g.n=3", "3"),
        ("p.add_argument('-n', '--n-itr', default=«9»)\nf(n_itr=args.n_itr)", "n_itr=3", "3"),
        ("flags.DEFINE_integer('n', «9», 'help')", "n=3", "3"),
        ("vg = VariantGenerator()\nvg.add('n', «[1, 2]»)\nf(n=v['n'])", "n=3", "[3]"),
        ("vg = VariantGenerator()\nvg.add('n', «['a']»)", "n=b", "['b']"),
        ("class V:\n    @variant\n    def n(self):\n        return «[1]»", "n=[3, 4]", "[3, 4]"),
        ("for n in «[(1, 2)]»:\n    f(n=n)", "n=(3, 4)", "[(3, 4)]"),
        ("for e in «range(1000)»: pass", "e=range(3)", "range(3)"),
        ("n = «9»\nfor n in range(5): pass", "n=3", "3"),
        (
            "class A:\n def __init__(self):\n  self.e = «1.0»\n def f(self):\n"
            "  if self.e < 0.1: self.e = 0.1\nA()",
            "A.e=0.5",
            "0.5",
        ),
        ("def f(a, n, m): pass\nf(1, «2», 3)", "f.n=4", "4"),
        ("T(a«»)\nT(a«», # why\n)\nT(*b«»)", "T.n=3", ", n=3"),
        ("T(«»)", "T.n=1e3", "n=1000"),
        ("T(a, **«b.c»)", "T.n=3", "dict(b.c, n=3)"),
        ("f(n=«[1,\n  2]»,\n  m=1)", "n=3", "(3\n)"),
        ("n = «'Pong-v0'»", "n=Breakout-v4", "'Breakout-v4'"),
        ("n = «'1'»", "n=0", "'0'"),
        ("n = «'a'»", "n=None", "None"),
        ("n = «None»", "n=it's\né", '"it\'s\\n\\xe9"'),
        ("n = «None»", "n=data/run", "'data/run'"),
        ("n = «True»", "n=false", "False"),
        ("n = «100»", "n=1_000", "1000"),
        ("n = «0.5»", "n=1e2", "100.0"),
        ("f(n=«tf.nn.relu»)", "n=tf.nn.tanh", "tf.nn.tanh"),
        ("print 'é', `1`, 0777, 1L <> 2\nif a:\n\tb = 1\n        f(async=1, n=«9»)", "n=3", "3"),
    ],
)
def test_a_name_changes_the_places_that_set_it(edited, source, assignment, new):
    parts = source.replace("»", "«").split("«")
    expected = "".join(new if number % 2 else part for number, part in enumerate(parts))
    assert edited("".join(parts), assignment) == expected


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize(
    "first", [codecs.BOM_UTF8 + b"n = 1 # \xc3\xa9", b"n = 1 # \xe9", b"n = 1\x0c"]
)
def test_any_encoding_and_line_ending_keeps_its_bytes(edited, first, ending):
    source = ending.join([first, b"f(n=\\", b"  2)"])
    assert edited(source, "n=3") == source.replace(b"1", b"3").replace(b"2", b"3")


def test_lines_keep_their_numbers(edited):
    source = "c = {\n'a': 1,\n}\nT(\n  x,\n  n='''\n''',\n)\nlast = 0"
    tree = ast.parse(edited(source, "c={'a': 2}", "n=x", "T.m=1", "T.k=2"))
    assert [statement.lineno for statement in tree.body] == [1, 4, 9]
    assert ast.unparse(tree.body[1]) == "T(x, n='x', m=1, k=2)"


def test_the_script_comes_before_its_modules_and_rllab_needs_an_owner(edited):
    script = "import config, rllab.vpg\nf(n=1, m=config.m)"
    modules = {"config": "n = 1\nm = 1", "rllab__vpg": "Sgd(n=1, m=1, k=1)"}
    assert edited(script, "n=2", "m=3", "Sgd.k=4", **modules) == [
        script.replace("n=1", "n=2"),
        "n = 1\nm = 3",
        "Sgd(n=1, m=1, k=4)",
    ]
    assert edited(script, "config.n=2", **modules)[:2] == [script, "n = 2\nm = 1"]
    with pytest.raises(UsageError, match="matches nothing"):
        edited(script, "k=4", **modules)


def test_a_keyword_that_rllab_would_drop_is_refused(edited):
    script = "from rllab.trpo import TRPO\nTRPO()"
    classes = (
        "class Base(object):\n def __init__(self, n_itr=5, **kwargs): pass\n"
        "class TRPO(Base):\n def __init__(self, **kwargs): pass"
    )
    assert edited(script, "TRPO.n_itr=3", rllab__trpo=classes)[0].endswith("TRPO(n_itr=3)")
    with pytest.raises(UsageError, match="matches nothing"):
        edited(script, "TRPO.n_iter=3", rllab__trpo=classes)


@pytest.mark.parametrize(
    "assignments, message",
    [
        (["episodes=3"], "nearest names are EPISODES"),
        (["f.steps=3"], "nearest names are f.step"),
        (["EPISODES"], "NAME=VALUE"),
        (["EPISODES=many"], "--set EPISODES: 'many' cannot take the place of 9"),
        (["c={}", "a=2"], "Leave one out"),
    ],
)
def test_mistakes_are_named(edited, assignments, message):
    with pytest.raises(UsageError, match=message):
        edited("EPISODES = 9\nc = {'a': 1}\ndef f(step=1): pass\nf()", *assignments)


def test_a_file_that_changes_during_the_run_is_not_run_without_its_settings(tmp_path):
    (script := tmp_path / "main.py").write_text("n = 1")
    made = plan(["n=2"], Program(str(script), []))
    with pytest.raises(UsageError, match="has changed since the run began"):
        made.edit(b"n = 1  # Edited.", str(script))


def test_a_script_that_does_not_parse_says_so(edited):
    with pytest.raises(UsageError, match="does not parse"):
        edited("f(\nn = 1", "n=2")
