def count(text: str) -> int:
    return len(text.split())


def each(text):
    yield from enumerate(text.split(), 1)


class Longest:
    def __init__(self):
        self.best = None

    def add(self, text: str):
        self.best = max(filter(None, (self.best, text)), key=lambda each: (len(each), each), default=None)

    def merge(self, other):
        self.add(other.best)

    def result(self) -> str:
        return self.best
