"""The clues to NumPy, SciPy and Theano."""

from .reader import Reader, under

NUMPY = Reader(
    "numpy",
    hints={
        ">=2": under("numpy", "trapezoid concat astype unstack vecdot isdtype strings"),
        ">=1.20": under("numpy", "typing lib.stride_tricks.sliding_window_view"),
        ">=1.17": under("numpy.random", "default_rng Generator SeedSequence"),
        "<1.23": ["numpy.asscalar"],
        "<1.24": under("numpy", "float int object str complex"),
        "<2": under("numpy", "Inf NaN NINF infty float_ bool8 product cast alltrue asfarray mat"),
    },
)

SCIPY = Reader(
    "scipy",
    hints={
        "<1.3": under("scipy.misc", "imresize imread imsave toimage logsumexp"),
        "<1.9": ["scipy.linalg.pinv2"],
    },
)

# The lists of requirements of both name a release of that series, or a commit near it.
THEANO = Reader("theano", hints={"<0.9": ["rllab", "lasagne"]})
