# Did my change help? Play until the sequential test can tell a gain of 10 normalized Elo from none.
name: sprt
seed: 1

entrants:
  - {name: new, nodes: 5000, killer: recent}    # the hypotheses are about the first entrant's lead
  - {name: old, nodes: 5000}
  # A UCI engine can stand on either side:
  # - {name: sf, uci: stockfish, depth: 1, options: {Hash: 16}}

matches:
  games: 4000                # a cap; the test usually stops long before
  sprt: {elo0: 0, elo1: 10, alpha: 0.05, beta: 0.05, model: normalized}
  adjudication:
    resign: {plies: 6, score: 900}
