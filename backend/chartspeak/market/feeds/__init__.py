"""Where prices come from. A feed only fetches: the cache above it keeps, polls and backs off."""
