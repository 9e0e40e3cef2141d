class Error(Exception):
    """Any failure of this package or of the viewer. Its text gives the cause."""

    __module__ = "texelview"


class MissedError(Error):
    """The image is not there, or an update does not lie within it."""


class ClosedError(Error):
    """No viewer listens."""
