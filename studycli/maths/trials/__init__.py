"""Whether a link holds: points are drawn, its sides compared at each, and a proof sought."""
