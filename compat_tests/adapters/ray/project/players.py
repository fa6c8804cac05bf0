def wait(observation):
    return 0


def too_high(observation):
    return 999
