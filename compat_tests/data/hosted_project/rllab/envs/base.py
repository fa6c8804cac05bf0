class Env(object):
    def render(self):
        pass

    def terminate(self):
        pass
