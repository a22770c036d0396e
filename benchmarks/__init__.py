"""Measurements and long checks. Run each from the project's folder: .venv/bin/python -m benchmarks.NAME"""
