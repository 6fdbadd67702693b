# A dataset: one entrant plays itself until there are a million moves. `export` then makes one table of them.
name: self-play
seed: 1

entrants:
  - preset: modern
    nodes: 1000
    node_limit: soft         # the iteration that passes 1,000 nodes is finished, so no search is cut short
    table_mb: 1

matches:
  moves: 1000000             # to get more later, raise it and give the same command with --extend
  openings: {random_plies: 8}
