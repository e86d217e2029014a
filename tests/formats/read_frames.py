"""read_frames.py READER FOLDER...: holds what another program reads against each folder's frames.txt.

A frame is rows of three numbers: atoms, step and time; the box's three edges; the positions, in nm.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float64]


def gromacs(folder: Path) -> Iterator[Rows]:
    command = ["gmx", "-quiet", "dump", "-f", "frames.xtc"]
    dump = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    for header, row in re.findall(r"(natoms=.*?time=\s*\S+)|\{(.*)\}", dump):
        yield np.array(re.findall(r"=\s*(\S+)", header) or row.split(","), dtype=float)


def mdanalysis(folder: Path) -> Iterator[Rows]:
    from MDAnalysis.lib.formats.libmdaxdr import XTCFile

    with XTCFile(str(folder / "frames.xtc")) as frames:
        for frame in frames:
            yield np.vstack([[len(frame.x), frame.step, frame.time], frame.box, frame.x])


def ase(folder: Path) -> Iterator[Rows]:
    from ase.io import iread

    for atoms in iread(folder / "frames.xyz"):
        assert all(atoms.pbc) and set(atoms.arrays["type"]) == {"a_type"}
        assert all(atoms.numbers == np.arange(len(atoms)) % 101)
        header = [len(atoms), atoms.info["Step"], atoms.info["Time"]]
        yield np.vstack([header, atoms.cell[:] / 10, atoms.positions / 10])


# Each with its absolute error (half the format's last digit) and its relative one (floats, or six digits printed).
READERS = {"gromacs": (gromacs, 5e-4, 6e-6), "mdanalysis": (mdanalysis, 5e-4, 2e-7), "ase": (ase, 5e-7, 1e-12)}


def main() -> None:
    reader, absolute, relative = READERS[sys.argv[1]]
    for folder in map(Path, sys.argv[2:]):
        found, written = np.vstack(list(reader(folder))), np.loadtxt(folder / "frames.txt")
        np.testing.assert_allclose(found, written, rtol=relative, atol=absolute, err_msg=str(folder))


if __name__ == "__main__":
    main()
