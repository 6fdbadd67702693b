# How does a whole evaluation of one's own play beside the built-in ones, and what does it cost?
name: own-evaluation
seed: 1

entrants:
  - &search {depth: 3, captures: mvv_lva, killer: recent, quiescence: on, evaluation: none, plugin: own_evaluation.py}
  - {<<: *search, evaluation: [material, standard, tuned], plugin: off}

matches:
  pairing: gauntlet          # the first entrant plays each of the others
  games: 200                 # per pairing

positions:
  from: matches
  sample: 200
