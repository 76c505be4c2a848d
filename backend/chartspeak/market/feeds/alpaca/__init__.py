"""Alpaca's market data, for US stocks. Its trading API is never called."""
