# Four ways to find the same value. All get the same move ordering and table, so only the algorithm differs.
name: algorithms
seed: 1

entrants:
  - name: ordered            # a name of your own keeps the labels short: ordered+pvs-d5
    algorithm: [alphabeta, pvs, mtdf, sss]
    depth: [3, 4, 5, 6, 7]
    captures: mvv_lva
    killer: recent
    history: on
    table: on
    deepening: on

positions:
  file: middlegames.epd
  sample: 60
