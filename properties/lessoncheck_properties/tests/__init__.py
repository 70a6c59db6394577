"""Run with `pytest properties`, or `pytest --pyargs lessoncheck_properties` once installed."""
