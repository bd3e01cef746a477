"""Settings for Hypothesis that give the same examples in every run."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
seeds = st.integers(0, 2**32)
