"""Claims that hold in a setting: symbols sampled, defined or solved for, as an author has given them."""
