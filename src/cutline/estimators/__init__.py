"""The output of scikit-learn models, and cross-validation."""
