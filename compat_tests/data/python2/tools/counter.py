import halves
from halves import half as again


class Countdown:
	def __init__(self, start):
		self.left = start

	def __iter__(self):
	        return self

	def next(self):
		if not self:
			raise StopIteration
		self.left -= 1
		return self.left

	def __nonzero__(self):
		return self.left > 0
