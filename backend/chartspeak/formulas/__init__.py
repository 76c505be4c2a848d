"""The formula language: its functions and indicators, and how a formula is read, computed and described."""
