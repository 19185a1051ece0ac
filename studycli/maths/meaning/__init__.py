"""What a parsed tree means: what each name stands for, and what shape it has."""
