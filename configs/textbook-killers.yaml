# The killer heuristic as a plug-in, beside the built-in one: the same nodes, and what a plug-in costs in time.
name: textbook-killers
seed: 1

entrants:
  - {depth: [4, 5], plugin: [off, textbook_killers.py]}
  - {depth: [4, 5], killer: recent}

positions:
  file: middlegames.epd
