entrants:
  - {depth: 3, table: on, table_mb: 1, deepening: on}
  - {preset: modern, depth: 3, table_mb: 1, evaluation: {pieces: {rook: 480}}}
  - {algorithm: mcts, nodes: 400, tree_mb: 1}
  - {algorithm: mcts, nodes: 400, tree_mb: 1, exploration: 0.15}
  - {python: "own.py:Own"}
  - {algorithm: random}
matches: {games: 2, max_plies: 16, openings: {file: locked.epd}}
