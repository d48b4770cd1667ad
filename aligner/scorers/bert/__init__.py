"""LaBSE and its kin on a short forward pass of our own."""
