"""The compiler's cache, and the signature that any change of behaviour must update."""

import os
import subprocess
import sys

import pytest

from engine.signature import search_signature
from harness.cli import main
from tests.runs import ROOT, interrupt, start

SIGNATURE = "466888-9a0542c1"


def test_the_node_signature_is_pinned(capsys):
    """Tuning must never change this. Nor may a new option or counter."""
    assert main(["bench"]) == 0
    assert capsys.readouterr().out.split()[-1] == search_signature() == SIGNATURE


@pytest.mark.parametrize(
    "call", ["engine.Searcher(algorithm='minimax', depth=12).search(board)", "engine.perft(board, 12)"]
)
def test_ctrl_c_interrupts_compiled_code(call):
    script = f"""
import signal, threading, chess, engine
board = chess.Board()
engine.perft(board, 1)
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(engine.perft(board, 2))
"""
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, timeout=200).stdout
        == "400\n"
    )


def test_ctrl_c_interrupts_the_compiler(tmp_path):
    process = start("bench", env=os.environ | {"PLYGROUND_CACHE": str(tmp_path)})
    assert "Compiling" in process.stderr.readline()
    interrupt(process)
    assert process.communicate(timeout=200) == ("", "\nInterrupted.\n")
    assert process.returncode == 130
