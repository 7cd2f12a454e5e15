"""From English to speech acts."""
