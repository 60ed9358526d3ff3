"""One small class for each kind of task, and the calls that make them."""
