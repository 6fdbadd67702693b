# At equal depth, move ordering changes only the cost. On an equal budget it buys depth, and so strength.
name: equal-budget
seed: 1

entrants:
  - {name: plain, nodes: 20000}                 # a node limit implies iterative deepening
  - {name: killers, nodes: 20000, killer: recent}
  - {name: captures, nodes: 20000, captures: mvv_lva}
  - name: everything
    nodes: 20000
    algorithm: pvs
    captures: mvv_lva
    killer: recent
    history: on
    root_sort: on
    table: on

matches:
  pairing: round_robin
  games: 100                 # per pairing
