"""The Textual app."""

import os

# Textual paints on a timer's next tick, and reads its rate on import. At 60 a reply waits up to 17 ms for it.
os.environ.setdefault("TEXTUAL_FPS", "240")
