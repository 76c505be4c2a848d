"""From text to words, and the readers of numbers, dates and symbols."""
