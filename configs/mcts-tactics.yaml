# Does MCTS catch up with alpha-beta on tactics when both get more nodes?
name: mcts-tactics
seed: 1

entrants:
  - {name: alphabeta, nodes: &budgets [20000, 200000, 2000000]}
  - {algorithm: mcts, nodes: *budgets}
  - {algorithm: mcts, nodes: *budgets, playout: random, exploration: 1.4}

positions:
  file: tactics.epd
