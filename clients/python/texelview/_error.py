class Error(Exception):
    """Any failure of this package or of the viewer. Its text gives the cause."""

    __module__ = "texelview"


class MissedError(Error):
    """The image is not there, or an update does not lie within it."""


class ClosedError(Error):
    """No viewer listens."""


class UnstartedError(ClosedError):
    """And none can be started."""


class AwayError(ClosedError):
    """The viewer is on another machine, and the link to it is down."""
