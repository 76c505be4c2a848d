"""What a chart is and how commands change it. No network, storage, clock or randomness."""
