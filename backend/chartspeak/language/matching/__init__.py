"""From words to terms, by the phrases in `phrases/` and those that tools bring."""
