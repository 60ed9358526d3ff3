"""The public calls and the classes that they return. Nothing else is public."""
