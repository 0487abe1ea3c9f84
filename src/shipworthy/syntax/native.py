"""Loads the grammar of a user's language pack, once its native code has the size and digest that the pack states."""

import hashlib
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec
from pathlib import Path

from tree_sitter import Language, Parser

from shipworthy.core.errors import ShipworthyError
from shipworthy.syntax.parsing import grammar

_CAPSULE_NAME = b"tree_sitter.Language"  # a capsule keeps only a pointer to its name, so this must outlive it


@cache
def verified_grammar(name: str, size: int | None, sha256: str) -> Language:
    """`name` is `package:function` or `/path/to/library:function`."""
    place, _, function = name.rpartition(":")
    try:
        library = _library_in(place) if place.isidentifier() else Path(place)
        _verify(library, size, sha256)
        language = grammar(name) if place.isidentifier() else _from_library(library, function)
        Parser(language)  # refuses a grammar made for another version of tree-sitter
    except (OSError, ImportError, AttributeError, TypeError, ValueError) as error:
        raise ShipworthyError("bad_language_pack", f"The grammar `{name}` was not loaded: {error}") from error
    return language


def _library_in(package: str) -> Path:
    """Found without importing the package."""
    spec = find_spec(package)
    if spec is None:
        raise ImportError(f"the package {package} is not installed beside Shipworthy")
    files = (file for folder in spec.submodule_search_locations or () for file in Path(folder).rglob("*"))
    libraries = [file for file in files if file.name.endswith(tuple(EXTENSION_SUFFIXES))]
    if len(libraries) != 1:
        raise ImportError(f"the package {package} holds {len(libraries)} native libraries, not one")
    return libraries[0]


def _verify(library: Path, size: int | None, sha256: str) -> None:
    if (actual_size := library.stat().st_size) != size:
        raise ValueError(f"{library} has {actual_size} bytes, and the pack says {size}")
    if (actual := hashlib.sha256(library.read_bytes()).hexdigest()) != sha256.lower():
        raise ValueError(f"the SHA-256 of {library} is {actual}, and the pack says {sha256}")


def _from_library(library: Path, function: str) -> Language:
    import ctypes

    entry = ctypes.CDLL(str(library))[function]
    entry.restype = ctypes.c_void_p
    signature = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
    return Language(signature(("PyCapsule_New", ctypes.pythonapi))(entry(), _CAPSULE_NAME, None))
