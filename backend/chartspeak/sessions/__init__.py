"""A session is a workspace with its undo history, its queue of turns and its conversation."""
