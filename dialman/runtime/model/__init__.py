"""An optional language model, which reads people's lines and words programs' turns, and decides nothing."""
