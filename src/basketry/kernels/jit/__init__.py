"""How kernels are compiled and cached, and the instructions that they can use."""
