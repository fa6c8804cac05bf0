"""How Theano changed between 0.8.2 and 1.0.5. Each entry is asked as a graph is built."""

from ...hook.changes import Change

COMPARISONS = Change(
    "theano", "0.9", "Comparisons give bool. They gave int8, which adds up and indexes as a number."
)
ROUNDING = Change("theano", "0.9", "`round` takes a half to the even number, not away from zero.")
WHOLE_NUMBERS = Change("theano", "0.9", "`floor`, `ceil` and `trunc` turn integers into floats.")
LONG_ROLL = Change("theano", "0.9", "`roll` by more than the length wraps, where it did nothing.")
DDOF = Change("theano", "0.9", "`var` and `std` take `ddof` where they took `keepdims`.")
TIES = Change(
    "theano",
    "1.0",
    "At a tie, `minimum` and `maximum` pass the gradient to the first argument, not to both.",
)
NORMAL_STREAMS = Change(
    "theano", "1.0", "Under Python 2, the MRG generator draws normals from more streams."
)

CHANGES = COMPARISONS, ROUNDING, WHOLE_NUMBERS, LONG_ROLL, DDOF, TIES, NORMAL_STREAMS
