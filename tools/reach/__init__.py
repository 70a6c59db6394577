"""What `measure_reach.py` needs: the errors to plant, and the labels of three sets of courses."""
