"""Indicators, computed from bars."""
