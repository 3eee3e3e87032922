"""The parts of compare.py and chart.py."""
