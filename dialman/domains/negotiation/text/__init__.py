"""A negotiation in speech acts and in English."""
