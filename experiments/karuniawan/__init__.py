"""Karuniawan, Saifudin and Irawan: four optimisations, stacked. Their program is modelled, as it did not play chess."""

from experiments.karuniawan.page import sections
from experiments.karuniawan.trials import kind, measure, values
from experiments.paper import Paper

CAVEAT = "Karuniawan's counts and replies come from a model of that program, with two rules fitted to its tables."

PAPER = Paper(
    "Karuniawan, Saifudin and Irawan: four optimisations",
    "Alfarabi Dwi Karuniawan, Aries Saifudin and Ari Irawan, “Perbandingan Metode Optimasi Algoritma Minimax pada "
    "Permainan Catur”, 2018",
    measure,
    values,
    sections,
    kind,
)
