"""What every network shares: the DGL import, the training loop and weights on disk."""
