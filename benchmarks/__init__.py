"""The figures of docs/speed.md. Run `python -m benchmarks`."""
