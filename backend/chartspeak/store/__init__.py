"""Where everything is kept: SQLite or Redis behind one interface."""
