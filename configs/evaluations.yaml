# The same search with each evaluation: which plays best, and what does it cost?
name: evaluations
seed: 1

entrants:
  - name: eval
    evaluation: [standard, material, rais, karuniawan, novantara]
    depth: 3
    quiescence: on
    captures: mvv_lva
    killer: recent
  # An evaluation of your own starts from material:
  # - {name: mine, depth: 3, evaluation: {pieces: {knight: 320, bishop: 330}, mobility: 2}}

matches:
  pairing: round_robin       # every pairing gets the same openings
  games: 100                 # per pairing

positions:
  from: matches
  sample: 200
