"""The public names for reading the benchmark history."""

from lessoncheck.audit.benchmark_history import growth_exponent, load_history

__all__ = ["growth_exponent", "load_history"]
