"""The study of Georgila and Traum (Interspeech 2011), and the experiments that it proposed."""

from dialman.studies.negotiation.experiments import run as run
from dialman.studies.negotiation.report import show as show
