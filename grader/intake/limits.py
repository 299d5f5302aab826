"""How much one student may hand in. Litter, such as .git, is not counted."""

MB = 2**20

FILE_BYTES = 20 * MB
TURN_IN_BYTES = 100 * MB
TURN_IN_FILES = 2_000  # folders count too
FOLDER_DEPTH = 20
ARCHIVES = 8  # opened for one student, side by side or nested
ARCHIVE_DEPTH = 3
# The next two are met before litter can be told from work, so they are looser.
ENTRIES = 100_000  # of one folder or archive, which may hold a class
INFLATED_BYTES = 256 * MB  # of a compressed tar
CLASS_INFLATION = 20  # PATH itself may also inflate to this many times its size


class Refused(Exception):
    """A turn-in cannot be read. The message is a sentence that says why."""

    def __init__(self, message: str | None, archive: str | None = None) -> None:
        super().__init__(message)
        self.archive = archive
