"""Confidence intervals, and the methods behind them."""
