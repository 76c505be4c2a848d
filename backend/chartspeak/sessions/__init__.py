"""A session is one chart with its undo history and its conversation."""
