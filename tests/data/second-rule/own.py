import engine


class Own:
    def __init__(self):
        self.searcher = engine.Searcher(depth=2, evaluation="material")

    def play(self, board, limit):
        return self.searcher.search(board)
