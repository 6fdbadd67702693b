"""Statistics. The colour-swapped pair of games is the unit: its two games share an opening."""
