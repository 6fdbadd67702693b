entrants:
  - {name: idea, depth: 2, plugin: idea.py, repetition: second}
  - {name: guest, python: "guest.py:Guest"}
matches: {games: 4, max_plies: 4}
