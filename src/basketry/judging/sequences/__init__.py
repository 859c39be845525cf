"""What is computed from sequence rules: recounts, and whether their order matters."""
