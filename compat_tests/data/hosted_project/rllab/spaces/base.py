class Space(object):
    pass
