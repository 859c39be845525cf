"""What every layer needs: errors, optional libraries, threads, progress and safe writing."""
