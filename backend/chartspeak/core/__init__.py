"""Values that every other package uses. No network, storage, clock or randomness."""
