"""The errors that a user can cause. The command line prints their message, without a traceback."""


class Plot2ApiError(Exception):
    """The base of every error that this package raises on purpose."""


class ImageError(Plot2ApiError):
    """A picture cannot be read, or is past a limit."""


class DataError(Plot2ApiError):
    """A data folder, label file or archive is missing or malformed."""


class CatalogueError(Plot2ApiError):
    """A catalogue is missing or malformed."""


class AdapterError(Plot2ApiError):
    """An adapter is missing, malformed, or made for another backbone."""


class BackboneError(Plot2ApiError):
    """A backbone's weights cannot be found, downloaded or understood."""


class ConfigError(Plot2ApiError):
    """A config file or an option has a wrong value."""


class StorageError(Plot2ApiError):
    """An output path holds something else, or another process is using it."""


class TrainingError(Plot2ApiError):
    """A run cannot go on."""


class MissingProgramError(Plot2ApiError):
    """A program or optional package that this command needs is not installed."""
