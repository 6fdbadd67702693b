# Does the killers' saving depend on the order that they improve on? Each order is searched without and with them.
name: killer-robustness
seed: 1

entrants:
  - &search {depth: 4, killer: [off, weighted], captures: [off, mvv_lva], base_order: [standard, reversed]}
  - {<<: *search, base_order: shuffled, order_seed: [1, 2, 3]}

positions:
  file: middlegames.epd
