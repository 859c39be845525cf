"""What the figures share that give each row of a result a lane, from the top down."""
