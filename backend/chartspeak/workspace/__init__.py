"""What a session holds, and how commands change it. No network, storage, clock or randomness."""
