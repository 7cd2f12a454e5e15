"""How much one connection may ask of the server."""

import time

MOST_CONNECTIONS = 1000
LARGEST_MESSAGE = 32 * 1024  # bytes
MOST_UNSENT = 4 << 20  # characters that a browser has not taken
IDLE_SECONDS = 15  # before a connection that asks nothing is closed, or one that does not answer a ping


class Allowance:
    """A token bucket: `burst` at once, and then `rate` a second."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._counted = burst, time.monotonic()

    def delay(self, cost: float = 1) -> float:
        """Spend `cost`, and say how many seconds to wait first."""
        self._refill()
        self._left -= cost
        return max(-self._left / self._rate, 0)

    def grant(self) -> bool:
        """Spend one, if there is one."""
        self._refill()
        granted = self._left >= 1
        self._left -= granted
        return granted

    def _refill(self) -> None:
        before, self._counted = self._counted, time.monotonic()
        self._left = min(self._left + (self._counted - before) * self._rate, self._burst)


class Allowances:
    """One student's, over all their connections. Past them, input waits and is not lost."""

    def __init__(self) -> None:
        self.connections = Allowance(0.5, 8)
        self.keys = Allowance(40, 400)
        self.pasted = Allowance(1000, 16_000)  # characters
        self.screens = Allowance(3, 30)  # Enter, a new size, and other keys that can redraw everything
