from __future__ import division, print_function


def half(x):
    print("half of", x, end=" is ")
    return x / 2
