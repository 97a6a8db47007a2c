"""Calls the voicerig program from Python. Every verdict and figure is the program's own."""

from ._bot import Bot
from ._program import BadInput, Error, RigFault, program, query
from ._run import Call, Check, Run, Turn, Verdict, run

__all__ = ["BadInput", "Bot", "Call", "Check", "Error", "RigFault", "Run", "Turn", "Verdict", "program", "query", "run"]
