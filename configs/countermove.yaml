# An idea of your own against the search that it extends. This config runs the code in countermove.py.
name: countermove
seed: 1

entrants:
  - {name: plain, depth: 3, backend: reference}
  - {name: countermove, python: "countermove.py:Countermove", depth: 3}
baseline: plain

positions:
  file: middlegames.epd
  sample: 30
