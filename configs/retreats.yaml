# A reduction saves nodes and may lose moves, so it is judged in games at equal nodes.
name: retreats
seed: 1

entrants:
  - {nodes: 20000, captures: mvv_lva, killer: recent, table: on, quiescence: on, plugin: [off, retreats.py]}

matches:
  games: 1000
  adjudication:
    draw: {after_ply: 80, plies: 16, score: 10}
    resign: {plies: 6, score: 700}
