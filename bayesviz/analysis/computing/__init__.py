"""Ways to compute a posterior from its density alone, each set against the exact answer."""
