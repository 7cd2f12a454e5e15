"""Write the synthetic appointments corpus again: python corpora/generate_appointments.py"""

from pathlib import Path

from dialman.corpus.format import write_corpus
from dialman.scenarios import load_scenario
from dialman.studies.appointments.standin import HEADER, generate

write_corpus(
    Path(__file__).with_name("appointments.jsonl"), HEADER, generate(load_scenario("appointment")), force=True
)
