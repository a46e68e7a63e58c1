"""Reading, checking, splitting and storing labelled photos."""
