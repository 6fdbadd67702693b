# The first games for the evaluation `neural`, played with `tuned`. See docs/findings/networks.md.
seed: 1

entrants:
  - {preset: modern, nodes: 600, node_limit: soft, table_mb: 1, sure_mates: off, endings: off}

matches:
  moves: 4000000
  openings: {random_plies: 8}
  adjudication: {resign: {plies: 6, score: 1200}}
