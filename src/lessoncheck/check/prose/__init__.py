"""Check the numbers in a lesson's sentences and tables."""

from lessoncheck.check.prose.findings import pin_probes, prose_findings, relock

__all__ = ["pin_probes", "prose_findings", "relock"]
