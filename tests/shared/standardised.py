"""A small sample of unit spread, with positive and with signed weights."""

import numpy as np
from helpers import blobs

import tmvacv as cv

X, LABEL, WEIGHT = blobs(300)
X = (X - X.mean(axis=0)) / X.std(axis=0)
SIGNED = WEIGHT * np.where(np.arange(300) % 6, 1, -1)
EVENTS = cv.Events.from_arrays(X, LABEL, weight=WEIGHT)
SIGNED_EVENTS = cv.Events.from_arrays(X, LABEL, weight=SIGNED)
