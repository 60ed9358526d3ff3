"""What users pass, turned into checked, integer-coded columns. Every message about bad data starts here."""
