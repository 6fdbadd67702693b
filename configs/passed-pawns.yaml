# What is a bonus for passed pawns worth, and how large should it be?
name: passed-pawns
seed: 1

entrants:
  - &search {depth: 3, captures: mvv_lva, killer: recent, quiescence: on}
  - {<<: *search, plugin: passed_pawns.py, sweep: {params.percent: [50, 100, 200]}}

matches:
  pairing: gauntlet
  games: 600                 # per pairing
