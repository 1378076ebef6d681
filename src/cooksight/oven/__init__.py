"""Look, compare, decide: everything that runs beside the oven."""
