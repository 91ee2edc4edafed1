"""Makes the package's log and refusals read like dbt's own."""

import gc
import logging
import sys
from collections.abc import Callable
from typing import Any

import duckdb
from dbt.adapters.events.logging import AdapterLogger

from panelscale.errors import InputError


class ToDbt(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        to_dbt = AdapterLogger("panelscale")
        (to_dbt.info if record.levelno >= logging.INFO else to_dbt.debug)(record.getMessage())


logger = logging.getLogger("panelscale")
logger.addHandler(ToDbt())
logger.setLevel(logging.DEBUG)
logger.propagate = False
# dbt's modules and manifest last as long as the run, and each full collection would walk them again.
gc.freeze()


def reporting_to_dbt(model: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def run(dbt: Any, session: Any) -> Any:
        try:
            return model(dbt, session)
        except (InputError, duckdb.Error, OSError) as error:
            sys.tracebacklimit = 0  # dbt would print a traceback around the message
            raise RuntimeError(error) from None

    return run
