"""Packs a class in each way that staff receive one, as the systems' own layouts have it.

A class is `{student: {relative path: bytes}}`. Each of `PACKINGS` takes a class and an empty
folder, and returns the path to grade and the id that each student should get.
"""

import io
import tarfile
import zipfile
from functools import partial
from pathlib import Path

LITTER = {
    ".DS_Store": b"\0",
    "._and.wts": b"\0\5\26\7",
    "__MACOSX/._README": b"\0\5\26\7",
    "__pycache__/bp.cpython-311.pyc": b"\0",
    ".git/HEAD": b"ref: refs/heads/main\n",
    ".github/workflows/grade.yml": b"on: push\n",
    "env/pyvenv.cfg": b"home = /usr/bin\n",
    "env/lib/Makefile": b"all:\n",
}


def read_class(folder, turn_in="hw5"):
    """The class in a folder of `<student>/hw5/`, such as the samples."""
    return {
        work.parent.name: {
            path.relative_to(work).as_posix(): path.read_bytes()
            for path in sorted(work.rglob("*"))
            if path.is_file() and "__pycache__" not in path.parts
        }
        for work in sorted(Path(folder).glob(f"*/{turn_in}"))
    }


def under(prefix, files):
    return {prefix + name: data for name, data in files.items()}


def write(folder, files):
    """A name that ends in a slash is an empty folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(data)
    return folder


def tar(files, compression=""):
    """In place of bytes, a dict sets the member's fields, such as `type` and `linkname`."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}", format=tarfile.GNU_FORMAT) as out:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, dict):
                for field, value in data.items():
                    setattr(info, field, value)
                out.addfile(info)
            else:
                info.size = len(data)
                out.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as out:
        for name, data in files.items():
            out.writestr(name, data)
    return buffer.getvalue()


# Each layout gives one student's id and their entries in the class's folder.


def _folder(student, number, files):
    return student, under(f"{student}/hw5/", files)


def _bare_folder(student, number, files):
    return student, under(f"{student}/", files)


def _repository(student, number, files):
    around = {"README.md": b"# CSE 150\n", "hw4/Makefile": b"all:\n", **LITTER}
    return student, under(f"{student}/", around | under("hw5/", files | LITTER))


def _archive(suffix, pack):
    def layout(student, number, files):
        return student, {student + suffix: pack(under("hw5/", files | LITTER))}

    return layout


def _folder_with_archive(student, number, files):
    return student, {f"{student}/hw5.tar": tar(under("./hw5/", files))}


def _canvas(student, number, files):
    user, name = str(40100 + number), "".join(filter(str.isalnum, student.lower()))
    if number % 2 or any("/" in path for path in files):
        files = {"hw5-1.tar.gz": tar(under("hw5/", files), "gz")}
    numbered = enumerate(files.items(), 9930000 + 100 * number)
    return user, {f"{name}_{user}_{at}_{path}": data for at, (path, data) in numbered}


def _moodle(joint):
    def layout(student, number, files):
        id = str(5500 + number)
        if number % 2 or any("/" in path for path in files):
            files = {"hw5.zip": zipped(under("hw5/", files))}
        return id, under(f"{student.replace('_', ' ')}_{id}_assignsubmission_file{joint}", files)

    return layout


def _gradescope(student, number, files):
    key, sid = f"submission_{88120000 + number}", f"00{120 + number}"
    record = (
        f"{key}:\n  :submitters:\n  - :name: '{student}'\n    :sid: '{sid}'\n"
        f"    :email: s{number}@example.edu\n  :created_at: 2026-10-14 21:03:55.120000000 Z\n"
    )
    entries = under(f"{key}/", files) | {"submission_metadata.yml": record.encode()}
    return sid, under("assignment_77310_export/", entries)


def _pack(layout, name, pack, students, folder):
    ids, entries = {}, {}
    for number, (student, files) in enumerate(students.items()):
        ids[student], theirs = layout(student, number, files)
        for path, data in theirs.items():
            entries[path] = entries.get(path, b"") + data  # the metadata file is shared
    if pack:
        write(folder, {name: pack(entries)})
    else:
        write(folder / name, entries)
    return folder / name, ids


_LAYOUTS = {
    "folders": _folder,
    "bare-folders": _bare_folder,
    "repositories": _repository,
    "folders-of-archives": _folder_with_archive,
    "tar": _archive(".tar", tar),
    "tar.gz": _archive(".tar.gz", partial(tar, compression="gz")),
    "tar.Z": _archive(".tar.Z", partial(tar, compression="gz")),
    "tar.bz2": _archive(".tar.bz2", partial(tar, compression="bz2")),
    "tar.xz": _archive(".tar.xz", partial(tar, compression="xz")),
    "zip": _archive(".zip", zipped),
    "canvas": _canvas,
    "moodle-flat": _moodle("_"),
    "moodle-3": _moodle("_/"),
    "moodle-4": _moodle("/"),
    "gradescope": _gradescope,
}
_WRAPPINGS = {
    "": ("class", None),
    "-zipped": ("submissions.zip", zipped),
    "-tarred": ("hw5.tgz", lambda entries: tar(under("hw5/", entries), "gz")),
}
PACKINGS = {
    name + how: partial(_pack, layout, *wrapping)
    for name, layout in _LAYOUTS.items()
    for how, wrapping in _WRAPPINGS.items()
}
