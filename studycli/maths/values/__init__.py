"""The value of a resolved tree at a point: in floats, at high precision or exactly."""
