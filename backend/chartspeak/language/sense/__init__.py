"""From terms to requests: what is to be done, and to what."""
