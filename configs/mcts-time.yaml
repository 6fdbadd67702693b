# MCTS against alpha-beta at equal time, in games and on tactics. The results depend on the machine: leave it idle.
name: mcts-time
seed: 1

entrants:
  - {name: alphabeta, time_ms: 5}               # no ordering, no quiescence; all the others play against it
  - {name: quiescence, time_ms: 5, captures: mvv_lva, killer: recent, quiescence: on}
  - {algorithm: mcts, time_ms: 5, exploration: [0.15, 1.4]}
  - {algorithm: mcts, time_ms: 5, playout: random, exploration: 1.4}

matches:
  pairing: gauntlet
  games: 80                  # per pairing

positions:
  file: tactics.epd
