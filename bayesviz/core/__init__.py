"""What models are made of: checked quantities, sufficient statistics and the `Model` contract."""
