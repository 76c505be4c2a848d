"""Yahoo Finance, through yfinance. Importing `client`, or what uses it, takes seconds."""
