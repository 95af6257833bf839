"""What models are made of: quantities, summaries, and the contracts of priors, data and models."""
