"""What a course in negotiation teaches, worked out from one dialogue with no play-outs."""
