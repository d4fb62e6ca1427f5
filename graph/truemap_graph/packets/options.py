"""What a packet may be asked for with. Reading a command line needs no more than this."""

from typing import Literal

DEFAULT_BUDGET = 4000
Purpose = Literal["code", "review", "test"]
