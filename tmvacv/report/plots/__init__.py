"""The plots. Each draws onto a given Axes, or onto a new figure, and returns the Axes."""
