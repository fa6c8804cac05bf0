import inspect


class Serializable(object):
    def quick_init(self, local_names):
        self.recorded = [local_names[x] for x in inspect.getargspec(self.__init__).args[1:]]

    def __getstate__(self):
        return {"recorded": self.recorded}

    def __setstate__(self, state):
        self.__init__(*state["recorded"])
