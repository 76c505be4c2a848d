"""A source is a feed behind the one cache, with polling and back-off if the feed is remote."""
