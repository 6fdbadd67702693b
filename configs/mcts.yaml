# MCTS against alpha-beta at equal nodes, in games and on tactics. `mcts-time` gives them equal time instead.
name: mcts
seed: 1

entrants:
  - {name: alphabeta, nodes: 20000}             # no ordering, no quiescence; all the others play against it
  - {name: quiescence, nodes: 20000, captures: mvv_lva, killer: recent, quiescence: on}
  - {algorithm: mcts, nodes: 20000, exploration: [0.05, 0.15, 0.5, 1.4]}
  - {algorithm: mcts, nodes: 20000, playout: random, exploration: 1.4}

matches:
  pairing: gauntlet
  games: 100                 # per pairing

positions:
  file: tactics.epd
