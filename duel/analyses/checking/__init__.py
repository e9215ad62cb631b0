"""Someone's simulated table, held against the exact one."""
