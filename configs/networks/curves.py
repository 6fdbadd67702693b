"""Draw curves.png from the runs of data.yaml and size.yaml: `python curves.py`."""

from matplotlib.figure import Figure

import harness

AXES: dict[str, tuple[str, dict[str, float]]] = {
    "data": ("Quiet positions (millions)", {"250k": 0.25, "500k": 0.5, "1M": 1, "2M": 2, "4M": 4, "all": 6.1}),
    "size": ("Hidden units", {f"{units} units": units for units in (16, 32, 64, 128, 256)}),
}

if __name__ == "__main__":
    figure = Figure((8, 3.2), layout="constrained")
    for axes, (name, (label, places)) in zip(figure.subplots(1, 2, sharey=True), AXES.items(), strict=True):
        rows = harness.load(f"results/{name}").tables["results"].set_index("entrant").loc[list(places)]
        x, elo = list(places.values()), rows["elo"]
        axes.errorbar(x, elo, (elo - rows["elo_low"], rows["elo_high"] - elo), marker="o", capsize=3)
        axes.axhline(0, color="grey", linewidth=0.8)
        axes.set(xscale="log", xlabel=label, ylabel="Elo against tuned")
        axes.set_xticks(x, map(str, x))
        axes.minorticks_off()
        axes.label_outer()
    figure.savefig("curves.png", dpi=150)
