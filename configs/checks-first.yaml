# Do checks deserve to come before the other quiet moves? And only those that lose no material, or all?
name: checks-first
seed: 1

entrants:
  - &search {depth: 5, captures: mvv_lva, killer: recent}
  - {<<: *search, plugin: checks_first.py, sweep: {params.safe_only: [0, 1]}}

positions:
  file: middlegames.epd
