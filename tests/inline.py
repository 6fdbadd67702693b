from harness.players.roster import Roster


class Inline:
    """An executor without processes, for tests that start very many small runs."""

    workers = capacity = 1

    def __init__(self, *_):
        self.roster = Roster()

    def submit(self, job):
        self.job = job

    def collect(self, timeout_s):
        return self.job.run(self.roster)

    def cancel(self):
        pass

    def close(self):
        self.roster.close()
