"""What running needs from the machine: cores, caches, compiled kernels and stored formats."""
