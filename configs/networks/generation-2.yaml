# The second generation of games, played with the first network. See docs/findings/networks.md.
seed: 2

entrants:
  - {preset: modern, nodes: 600, node_limit: soft, table_mb: 1, evaluation: {network: network-1.npz}}

matches:
  moves: 6000000
  openings: {random_plies: 8}
  adjudication: {resign: {plies: 6, score: 1200}}
