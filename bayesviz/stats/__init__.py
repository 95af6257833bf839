"""The statistics: distributions, models, priors and posteriors. It needs only NumPy and SciPy."""
