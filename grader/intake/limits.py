"""How much one student may hand in. Litter, such as .git, is not counted."""

MB = 2**20

FILE_BYTES = 20 * MB
TURN_IN_BYTES = 100 * MB
TURN_IN_FILES = 2_000  # folders count too
FOLDER_DEPTH = 20
ARCHIVES = 8  # opened for one student, side by side or nested
ARCHIVE_DEPTH = 3
# The rest are met before litter can be told from work, so they are looser.
ENTRIES = 100_000  # of one folder or archive, which may hold a class
INDEX_BYTES = 16 * MB  # of a zip's list of members
ARCHIVE_BYTES = 256 * MB  # of a student's archive, and of a tar once it is inflated
CLASS_INFLATION = 20  # a class's tar may also inflate to this many times its size
CLASS_BYTES = 4096 * MB  # of a class's archive, and of all that is unpacked for a class


class Refused(Exception):
    """A turn-in cannot be read. The message is a sentence that says why."""

    def __init__(self, message: str | None, archive: str | None = None) -> None:
        super().__init__(message)
        self.archive = archive
