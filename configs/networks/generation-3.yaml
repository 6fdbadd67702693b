# The third generation of games, played with the second network. See docs/findings/networks.md.
seed: 3

entrants:
  - preset: modern
    prune_checks: on
    correction_history: on
    nodes: 600
    node_limit: soft
    table_mb: 1
    evaluation: {network: network-2.npz}

matches:
  moves: 18000000
  openings: {random_plies: 8}
  adjudication:
    draw: {after_ply: 80, plies: 16, score: 10}
    resign: {plies: 6, score: 1200}
