"""AppSim-Bench, from the user's checkout."""
