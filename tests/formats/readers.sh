#!/bin/sh
# Other people's programs read our trajectories: times, steps, a triclinic box and every coordinate.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

python=/usr/bin/python3 # the one that the distribution's packages are for

# frames ATOMS EDGE
frames() {
    mkdir -p "$scratch/frames/$1-$2"
    cd "$scratch/frames/$1-$2"
    "$build_dir/tests/formats/write_frames" "$1" "$2"
}

# XTC compresses from 10 atoms up. Its integers pass 64 bits in the second box, and go unpacked in the third.
frames_are_written() {
    for atoms in 1 9 10 100002; do frames $atoms 5; done
    frames 300 8000
    frames 300 450000
}

# reads_back READER MODULE
reads_back() {
    "$python" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$2'))" || skip "needs Python's $2"
    "$python" "$source_dir/tests/formats/read_frames.py" "$1" "$scratch"/frames/*
}

gromacs_reads_back() {
    command -v gmx || skip "needs gmx"
    for atoms in 9 10 100002; do
        exits 0 gmx check -f "$scratch/frames/$atoms-5/frames.xtc"
        contains stderr "# Atoms  $atoms"
        grep -E '^Coords +(3|40) +0.5$' stderr
    done
    reads_back gromacs numpy
}

check "frames are written" frames_are_written
check "GROMACS reads the XTC" gromacs_reads_back
check "MDAnalysis reads the XTC" reads_back mdanalysis MDAnalysis
check "ASE reads the XYZ" reads_back ase ase
finish
