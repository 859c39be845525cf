"""Every option of the library, declared once. Commands are made from these, and load no Numba."""
