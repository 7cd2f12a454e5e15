"""A call about real dates: its acts, its sentences and its English."""
