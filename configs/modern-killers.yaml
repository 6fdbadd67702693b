# Do killers still matter in a modern search? They are added to it as it is, and to it without its history of quiet moves.
name: modern-killers
seed: 1

entrants:
  - {preset: modern, table_mb: 4, depth: 10, quiets: [continuation, off], killer: [off, quiet]}

positions:
  file: middlegames.epd
