"""Whether dates are missing between the stored rows and a frame. A window would pass over them unseen."""

import numpy as np

from panelscale.reading.request import refuse


def check_gap(stored: np.ndarray, first: np.datetime64, max_gap: int | None, name: str) -> list[str]:
    """No calendar is at hand, so a break no longer than a stored one may be a holiday, and only gets a warning."""
    days, day = np.unique(stored.astype("datetime64[D]")), first.astype("datetime64[D]")
    weekdays = set(((days - np.datetime64("1970-01-05")).astype(int) % 7).tolist())
    week = [weekday < 5 or weekday in weekdays for weekday in range(7)]
    *steps, step = np.busday_count(days, [*days[1:], day], week).tolist()
    # Months differ in length, but none by half.
    usual = 1.5 * np.median(steps or [1])
    gap = (
        f"The rows of {name} end on {days[-1]} and the frame starts on {day}, which leaves"
        f" {step - 1} weekday{'s' * (step != 2)} that windows would pass over."
    )
    fix = " Put the missing dates in the frame too or, if the market was closed, set max_gap to that number."
    if step > (max([usual, *steps]) if max_gap is None else max_gap + 1):
        refuse(gap + fix)
    return [f"panelscale: {gap}{fix}"] if max_gap is None and step > usual else []
