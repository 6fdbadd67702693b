name: study
seed: 7
entrants:
  - {depth: 3, killer: [off, weighted], repetition: second}
  - {name: deep, algorithm: pvs, nodes: 2000, table: on, table_mb: 1, history: on, evaluation: {pieces: {knight: 320}}, repetition: second}
  - {name: guest, python: "guest.py:Checks", depth: 2}
matches: {games: 6, max_plies: 12}
positions: {from: matches, sample: 6}
