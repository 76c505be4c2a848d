"""Pure functions of bars. Every number in a reply, an alert or the legend comes from here."""
