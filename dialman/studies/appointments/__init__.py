"""The study of Georgila, Wolters and Moore (SIGDIAL 2010)."""

from dialman.studies.appointments.experiments import run as run
from dialman.studies.appointments.report import show as show
