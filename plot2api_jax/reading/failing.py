"""A picture that fits none of a step's assumptions costs that step's result, and never the whole answer."""

import contextlib
import logging
from collections.abc import Iterator

import cv2

log = logging.getLogger(__name__)


@contextlib.contextmanager
def or_without(what: str) -> Iterator[None]:
    """The code after it gives the result that stands in."""
    try:
        yield
    except ValueError, LookupError, ArithmeticError, cv2.error:
        log.debug(f"{what} could not be read", exc_info=True)
