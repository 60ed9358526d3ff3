"""`Task`, which does the work of an `Evaluation`, and one subclass for each kind of task."""
