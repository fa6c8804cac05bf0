"""How NumPy and SciPy have changed between releases."""

import sys
from collections.abc import Iterable
from functools import partial
from typing import Any

from ...hook import stack
from ...hook.changes import Change
from ...hook.patches import Patches
from . import indexing
from .replacing import replace_once_loaded


def _under(module: str, names: str) -> tuple[str, ...]:
    return tuple(f"{module}.{name}" for name in names.split())


def _met_by(names: Iterable[str]) -> tuple[str, ...]:
    """A method or a built-in function shows in a program by its bare name."""
    kinds = "builtins.", ".ndarray.", ".generic.", ".RandomState.", ".Series.", ".Image.Image."
    return tuple({x.rpartition(".")[2] if any(k in x for k in kinds) else x: 0 for x in names})


def of_functions(
    names: tuple[str, ...], release: str, summary: str, remedy: str, **more: Any
) -> Change:
    """The change of some functions, with the name of their remedy in this package."""
    more = {"library": "".join(names).partition(".")[0], "met_by": _met_by(names), **more}
    undo = partial(replace_once_loaded, names, remedy)
    return Change(release=release, summary=summary, undo=undo, **more)


def _of_numpy(names: str, release: str, summary: str, remedy: str, **more: Any) -> Change:
    return of_functions(_under("numpy", names), release, summary, remedy, **more)


def _of_scipy(names: str, release: str, summary: str, remedy: str, **more: Any) -> Change:
    return of_functions(_under("scipy", names), release, summary, f"of_scipy.{remedy}", **more)


_BINARY = """
    add subtract multiply divide true_divide floor_divide power mod fmod remainder divmod maximum
    minimum fmax fmin arctan2 hypot logaddexp logaddexp2 copysign nextafter heaviside left_shift
    right_shift bitwise_and bitwise_or bitwise_xor gcd lcm equal not_equal less less_equal greater
    greater_equal isclose allclose
"""
UFUNCS = _under("numpy", _BINARY)
ROUNDING = _under("numpy", "floor ceil trunc fix")


def _promote_in_functions(patches: Patches) -> None:
    for names, remedy in {
        UFUNCS + _under("builtins", "divmod pow"): "arguments.of_two",
        _under("numpy", "clip ndarray.clip generic.clip"): "of_numpy.clip",
        ("numpy.where",): "of_numpy.where",
        _under("numpy", "choose select"): "of_numpy.choose",
        ("numpy.result_type",): "of_numpy.result_type",
        _under("numpy", "linspace logspace geomspace"): "of_numpy.between_doubles",
        ("builtins.sum",): "arguments.total",
    }.items():
        replace_once_loaded(names, remedy, patches)


def _print_scalars_bare(patches: Patches) -> None:
    def set_options(np: Any) -> None:
        if not np.__version__.startswith("1.") and not np.get_printoptions()["legacy"]:
            np.set_printoptions(legacy="1.25")
            patches.undo.callback(np.set_printoptions, legacy=False)

    patches.after_import("numpy", set_options)


def _switch_on(flag: str, patches: Patches) -> None:
    patches.replace(indexing, flag, True)


def takes_floats() -> bool:
    """Python 2 projects get this on any NumPy: most are older than their pins."""
    return FLOAT_SIZES.applies or stack.current().before("python", "3")


PROMOTION = Change(
    "numpy",
    "2.0",
    "A scalar no longer widens beside a Python number, and now widens an array of smaller numbers.",
    _promote_in_functions,
)
BOOLEAN_INDEX = Change("numpy", "2.3", "A NumPy boolean is no longer an index of a list.")
BOOLEAN_MINUS = Change("numpy", "1.14", "Booleans can no longer be subtracted or negated.")
BUILT_IN_TYPES = Change(
    "numpy",
    "1.24",
    "np.bool and np.long are no longer Python's own types.",
    met_by=_under("numpy", "bool long"),
)
STAR_IMPORT = Change(
    "numpy",
    "2.0",
    "`from numpy import *` now hides Python's max, min, abs and round.",
    met_by=("numpy.[*]",),
)
FLOAT_SIZES = _of_numpy(
    " ".join(indexing.SIZES),
    "1.12",
    "A float is no longer taken as a size or an index.",
    "arguments.with_whole_sizes",
    met_by=(),
)

# Of two remedies for one function, the later stands around the earlier.
CHANGES: tuple[Change, ...] = (
    of_functions(
        ("builtins.sum",) * (sys.version_info >= (3, 12)),
        "3.12",
        "sum() of floats now makes up for their rounding.",
        "arguments.plain_total",
        library="python",
        met_by=("sum",),
    ),
    PROMOTION,
    BOOLEAN_INDEX,
    Change(
        "numpy",
        "1.23",
        "A list of index arrays no longer counts as a tuple of them.",
        partial(_switch_on, "lists_count_as_tuples"),
    ),
    BOOLEAN_MINUS,
    BUILT_IN_TYPES,
    STAR_IMPORT,
    FLOAT_SIZES,
    Change(
        "numpy",
        "1.12",
        "A list of booleans is now a mask.",
        partial(_switch_on, "booleans_count_as_integers"),
    ),
    Change("numpy", "2.0", "A scalar in a list or tuple now shows its type.", _print_scalars_bare),
    _of_numpy("full", "1.12", "np.full no longer makes floats of any value.", "of_numpy.full"),
    _of_numpy(
        "random.RandomState.normal random.RandomState.uniform",
        "1.12",
        "A draw for parameters with one element is now an array.",
        "of_random.single_draw",
    ),
    _of_numpy(
        "random.RandomState.choice",
        "1.16",
        "choice refuses NaN as a probability, where it took the first item.",
        "of_random.choice",
    ),
    _of_numpy(
        "load", "1.16.3", "np.load no longer reads objects.", "of_numpy.load", measured=False
    ),
    _of_numpy(
        "random.RandomState.multinomial",
        "1.17",
        "multinomial refuses a probability just below zero.",
        "of_random.multinomial",
    ),
    _of_numpy(
        "clip ndarray.clip generic.clip",
        "1.17",
        "clip no longer keeps the type of a single float, nor prefers the lower of crossed bounds.",
        "of_numpy.clip_in_own_type",
    ),
    _of_numpy(
        "expand_dims", "1.18", "expand_dims refuses an axis past the end.", "of_numpy.expand_dims"
    ),
    of_functions(
        ("builtins.round",),
        "1.19",
        "round() of a NumPy float is now an integer.",
        "arguments.round_to_float",
        library="numpy",
    ),
    _of_numpy(
        "delete",
        "1.19",
        "np.delete no longer skips negative indices, nor takes booleans for 0 and 1.",
        "of_numpy.delete",
    ),
    _of_numpy(
        "issubdtype",
        "1.19",
        "In issubdtype, float and int no longer stand for their whole kind.",
        "of_numpy.issubdtype",
    ),
    _of_numpy(
        "linspace",
        "1.20",
        "linspace now rounds integers down, and not towards zero.",
        "of_numpy.linspace",
    ),
    _of_numpy("unique", "1.21", "np.unique now merges NaNs.", "of_numpy.unique_with_nans"),
    _of_numpy(
        "linalg.svd",
        "1.24",
        "Singular vectors have other signs, and so have orthogonal initial weights.",
        "of_numpy.svd",
    ),
    _of_numpy(
        "random.RandomState.multivariate_normal",
        "1.24",
        "multivariate_normal draws otherwise for some covariances.",
        "of_random.multivariate_normal",
    ),
    # With AVX-512, argsort changed in 1.25 already. Most processors of that time lacked it.
    _of_numpy(
        "argsort argpartition partition ndarray.argsort ndarray.argpartition",
        "2.0",
        "Sorting and partitioning put equal values in another order.",
        "of_numpy.without_vector_instructions",
    ),
    _of_numpy(
        "linalg.solve",
        "2.0",
        "solve no longer takes a right side with one axis fewer for a stack of vectors.",
        "of_numpy.solve",
    ),
    _of_numpy("linalg.lstsq", "2.0", "lstsq has a larger default cut-off.", "of_numpy.lstsq"),
    _of_numpy(
        "unique", "2.0", "np.unique shapes its inverse like the input.", "of_numpy.unique_flat"
    ),
    _of_numpy(
        "percentile quantile nanpercentile nanquantile fft.fft fft.ifft fft.rfft fft.irfft "
        "fft.fft2 fft.ifft2 fft.fftn fft.ifftn",
        "2.0",
        "Percentiles and Fourier transforms of float32 are no longer in double precision.",
        "of_numpy.in_double_precision",
    ),
    _of_numpy(
        "meshgrid broadcast_arrays atleast_1d atleast_2d atleast_3d gradient",
        "2.0",
        "Functions that give several arrays now give a tuple, and not a list.",
        "arguments.as_list",
    ),
    of_functions(
        ROUNDING,
        "2.1",
        "floor, ceil and trunc now keep integers.",
        "of_numpy.rounded_to_float",
    ),
    _of_numpy("nonzero where", "2.1", "nonzero refuses a single number.", "of_numpy.of_one_axis"),
    Change(
        "numpy",
        "1.24",
        "Eigenvectors may have other signs.",
        has_remedy=False,
        met_by=("*.linalg.eig", "*.linalg.eigh"),
    ),
    Change(
        "numpy",
        "1.21",
        "Functions of float32, such as exp, may differ in the last bit with the processor.",
        has_remedy=False,
        met_by=_under("numpy", "exp log sin cos tanh"),
    ),
    _of_scipy(
        "optimize.fmin_l_bfgs_b optimize.minimize",
        "1.1",
        "L-BFGS no longer goes two iterations past maxiter.",
        "two_more_iterations",
    ),
    _of_scipy(
        "linalg.pinv linalg.pinv2 linalg.pinvh",
        "1.3",
        "The pseudo-inverses have other default cut-offs.",
        "pseudo_inverse",
    ),
    _of_scipy("optimize.linprog", "1.3", "linprog no longer uses the simplex method.", "simplex"),
    _of_scipy(
        "optimize.linprog",
        "1.9",
        "linprog no longer uses the interior-point method.",
        "interior_point",
        since="1.3",
    ),
    _of_scipy("stats.rankdata", "1.10", "rankdata now passes NaN on.", "rankdata"),
    of_functions(
        ("scipy.linalg.svd",), "1.11", "Singular vectors have other signs.", "of_numpy.svd"
    ),
    _of_scipy("linalg.solve", "1.11", "solve has lost its argument sym_pos.", "solve"),
    _of_scipy("stats.mode", "1.11", "mode no longer keeps its axis.", "mode"),
    _of_scipy("optimize.minimize", "1.11", "minimize no longer flattens its start.", "minimize"),
    _of_scipy(
        "integrate.simps integrate.simpson",
        "1.11",
        "Simpson's rule treats an even number of points otherwise.",
        "simpson",
    ),
    _of_scipy(
        "sparse.linalg.cg sparse.linalg.gmres sparse.linalg.minres sparse.linalg.bicgstab",
        "1.14",
        "The iterative solvers have lost their argument tol.",
        "with_tol",
        measured=False,
    ),
    Change(
        "scipy",
        "1.6",
        "ndimage's splines treat the border otherwise in the modes other than the default.",
        has_remedy=False,
        met_by=("scipy.ndimage.*zoom", "scipy.ndimage.*shift", "scipy.ndimage.*rotate"),
    ),
    Change(
        "scipy",
        "1.10",
        "Random orthogonal matrices are drawn in another way.",
        has_remedy=False,
        met_by=("scipy.stats.*ortho_group*",),
    ),
)
