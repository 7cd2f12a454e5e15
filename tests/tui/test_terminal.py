import os
import re
import sys

import pytest

from dialman.corpus.format import read_corpus

pexpect = pytest.importorskip("pexpect")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_deal_through_a_real_terminal_with_no_colour_and_no_numba(tmp_path):
    program = (
        "import atexit, sys; from dialman.cli import main; "
        "atexit.register(lambda: print('numba loaded:', 'numba' in sys.modules)); main()"
    )
    options = ["chat", "temperature", "--first", "grocer", "--log", "talk.jsonl"]
    with (tmp_path / "output").open("w+", encoding="utf-8") as output:
        terminal = pexpect.spawn(
            sys.executable,
            ["-c", program, *options],
            env={**os.environ, "TERM": "xterm-256color", "NO_COLOR": "1"},
            dimensions=(24, 80),
            encoding="utf-8",
            timeout=60,
        )
        terminal.logfile_read = output
        terminal.expect("peak as grocer")
        terminal.send("offer low\r")
        terminal.expect("Agreed on a low")
        terminal.sendintr()
        terminal.expect("numba loaded: False")
        terminal.expect(pexpect.EOF)
        terminal.close()
        output.seek(0)
        styles = {
            code for codes in re.findall(r"\x1b\[([\d;]+)m", output.read()) for code in codes.split(";")
        }
    assert terminal.exitstatus == 0
    assert styles <= {"0", "1", "2", "3", "4", "7", "39", "49"}  # weight, reverse and the default colours
    assert read_corpus(tmp_path / "talk.jsonl").dialogues[0].deal == {"temperature": "low"}
