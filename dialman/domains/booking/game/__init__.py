"""The booking desk. The game knows each slot's status; in chat, a notepad adds the values."""
