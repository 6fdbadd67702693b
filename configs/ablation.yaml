# From minimax to everything on, one technique at a time. Every step returns the same score.
name: ablation
seed: 1

# Each entrant takes the one before it (<<) and adds one option. The report sees this and makes a ladder.
entrants:
  - &minimax {algorithm: minimax, depth: 5}
  - &alphabeta {<<: *minimax, algorithm: alphabeta}
  - &captures {<<: *alphabeta, captures: mvv_lva}
  - &killers {<<: *captures, killer: recent}
  - &history {<<: *killers, history: on}
  - &sorted {<<: *history, root_sort: on}
  - &table {<<: *sorted, table: on}
  - &deepening {<<: *table, deepening: on}
  - {<<: *deepening, algorithm: pvs}

positions:
  file: middlegames.epd
  sample: 50                 # minimax takes about a second on each
