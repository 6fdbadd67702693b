# The config of the run in the folder above (411d633e).
# To extend the run, raise the numbers or add entrants here, and give its folder to `run` with --extend.
name: quick
seed: 1
entrants:
- {name: alphabeta-d2, depth: 2}
- {name: alphabeta+killer-d2, depth: 2, killer: weighted}
- {name: alphabeta-d3, depth: 3}
- {name: alphabeta+killer-d3, depth: 3, killer: weighted}
matches:
  pairing: random
  games: 8
  openings: {random_plies: 8}
  max_plies: 300
positions: {from: matches, sample: 40}
