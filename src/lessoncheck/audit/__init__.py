"""All that knows the five audited lessons, and the project's own benchmarks."""
