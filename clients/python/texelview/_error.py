class Error(Exception):
    """Any failure of this package or of the viewer. Its text gives the cause."""

    __module__ = "texelview"
