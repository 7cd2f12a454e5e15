"""A class's page and table, as files or as text."""

from pathlib import Path

from dialman.classroom.attendance import links_files
from dialman.classroom.deals import DealSheet
from dialman.classroom.logs import log_files
from dialman.classroom.results import Summary
from dialman.classroom.summary import ClassResults, gather, version_for_deals
from dialman.core.domain import Scenario
from dialman.errors import InputError
from dialman.files import StrPath
from dialman.kinds import DEBRIEF, SUMMARY
from dialman.outputs import check_output, output_file, sealed


def class_page(folder: StrPath, *, names: bool = True) -> str:
    """One page of HTML with no script. Names are hidden in it until asked for or, without `names`, absent."""
    return _page(gather(Path(folder)), names)


def class_csv(folder: StrPath) -> str:
    """A row for each student. It starts with a byte order mark."""
    return gather(Path(folder)).csv().decode()


def summarise(
    folder: Path | None,
    *,
    deals: Path | None = None,
    scenario: Scenario | None = None,
    judging: bool = False,
    csv_path: StrPath | None = None,
    page_path: StrPath | None = None,
    names: bool = True,
    force: bool = False,
) -> Summary:
    """Gather a class's results, and write the files that are named."""
    inputs = [*([*log_files(folder), *links_files(folder)] if folder else []), *([deals] if deals else [])]
    if page_path is not None and Path(page_path).suffix.casefold() not in (".html", ".htm"):
        raise InputError(
            f"The debrief is a web page, so end the name {page_path} with .html. For a table, use --csv."
        )
    if (
        page_path is not None
        and csv_path is not None
        and Path(page_path).resolve() == Path(csv_path).resolve()
    ):
        raise InputError(f"The page and the table cannot both be {page_path}. Give each its own name.")
    for path, kind in ((csv_path, SUMMARY), (page_path, DEBRIEF)):
        if path is not None:
            check_output(path, kind, force=force, inputs=inputs)
    found = gather(folder, deals=deals, scenario=scenario, judging=judging)
    if csv_path is not None:
        with output_file(csv_path, SUMMARY, force=force) as file:
            file.write(found.csv())
    if page_path is not None:
        with output_file(page_path, DEBRIEF, force=force) as file:
            file.write(sealed(_page(found, names).encode(), markup=True))
    return found.summary


def write_blank(
    path: StrPath, folder: Path | None, scenario: Scenario | None, *, force: bool = False
) -> None:
    """A sheet for the deals of `scenario`, or else of the logs in `folder`."""
    versions = gather(folder).versions if folder and not scenario else []
    DealSheet(scenario or version_for_deals(versions, None).scenario).write_blank(path, force=force)


def _page(found: ClassResults, names: bool) -> str:
    from dialman.classroom.page import page

    return page(found, names=names)
