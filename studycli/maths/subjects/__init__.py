"""The notation of each branch of mathematics, rewritten in the operators that the evaluator has."""
