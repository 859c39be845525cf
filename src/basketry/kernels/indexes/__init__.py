"""Finding and counting given sets."""
