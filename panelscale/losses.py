"""Refuses a build that would cost the user a file, or most of a stored history."""

from pathlib import Path

from panelscale.build import Build, Session
from panelscale.errors import InputError
from panelscale.folder import OutputFolder
from panelscale.record import dataset_files


def refuse_losses(session: Session, build: Build, folder: OutputFolder) -> None:
    # Paths were compared before the build began. A link can still lead from one to the other.
    sources = [build.panel["source"], *build.panel["sides"]]
    inputs = {Path(file).resolve() for source in sources for file in source["files"]}
    for target in (folder.path / name for name in [*build.outputs, *folder.owned]):
        if target.resolve() in inputs:
            raise InputError(f"panelscale: the output {target} is also an input. Change panel_output_dir.")
    folder.refuse_files_in_the_way(build.outputs)
    if not build.is_full_refresh:
        refuse_dropping_dates(session, build, folder)


def saved_parameters(build: Build) -> str | None:
    """The path of panel_parameters within the output folder, if it lies there."""
    if not build.panel["parameters"]:
        return None
    file, folder = Path(build.panel["parameters"]["files"][0]).resolve(), build.folder.resolve()
    return file.relative_to(folder).as_posix() if file.is_relative_to(folder) else None


def refuse_dropping_dates(session: Session, build: Build, folder: OutputFolder) -> None:
    """Scoring a day into the folder that holds the history is an easy slip."""
    names = dataset_files(folder.intact)
    is_monthly = build.months or any("/" in name for name in names)
    if not names or not (is_monthly or saved_parameters(build)):
        return
    files = [str(folder.path / name) for name in names]
    query = build.macros._dropped_dates(build.panel, files, build.dates_table)
    stored, dropped = session.sql(query).fetchall()[0] if query else (0, 0)
    if 2 * dropped > stored or not query:
        lost = f"{dropped:,} of the {stored:,} dates" if query else "a panel with another date column,"
        raise InputError(
            f"panelscale: this build would drop {lost} stored in {folder.path}. To score new rows, give them a"
            " panel_output_dir of their own. To replace what is stored, add --full-refresh."
        )
