# The thesis's study: what does the killer heuristic save alpha-beta at depths 2 to 5?
name: killer
seed: 1

entrants:
  - algorithm: alphabeta
    depth: [2, 3, 4, 5]      # lists expand to every combination: eight entrants here
    killer: [off, weighted]

matches:
  pairing: random            # draw two entrants that still have quota, until none can play
  games: 20                  # each entrant's quota
  openings: {random_plies: 8}
  max_plies: 300

# In matches every entrant meets different positions. Here all of them search the same ones.
positions:
  from: matches
  sample: 200
