"""Hypothesis settings for properties of whole reports."""

from hypothesis import HealthCheck, Phase, settings

# Each example is a full run, so shrinking a failure would take minutes.
WHOLE_RUNS = settings(derandomize=True, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
