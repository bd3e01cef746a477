"""Events that lie on the cuts of a BDT."""

import xml.etree.ElementTree as ET

import numpy as np


def on_cuts(model, x):
    """Copies of rows of `x` with one value on a cut, or up to two floats from it. The BDT may have VarTransform=N."""
    top, rows = ET.fromstring(model.xml), []
    ranges = [(float(span.get("Min")), float(span.get("Max"))) for span in top.iterfind(".//Class[3]/Ranges/Range")]
    for index, node in enumerate(node for node in top.iter("Node") if node.get("nType") == "0"):
        column, cut = int(node.get("IVar")), float(node.get("Cut"))
        cut = np.float32(np.interp(cut, (-1, 1), ranges[column]) if ranges else cut)
        rows.append(np.tile(x[index % len(x)], (5, 1)))
        rows[-1][:, column] = cut + np.spacing(cut) * np.arange(-2, 3, dtype=np.float32)
    return np.vstack(rows)
