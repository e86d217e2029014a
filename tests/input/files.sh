#!/bin/sh
# Files as other programs and other countries have them.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

decimal_comma() {
    localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 || skip "needs the locales package"
    export LOCPATH="$PWD" LC_ALL=de_DE.UTF-8 FROGLET_SOURCE="$source_dir"
    [ "$(env printf %.1f 1)" = 1,0 ]
    exits 0 "$build_dir/tests/input/schema"
    not contains stdout "not ok"
}

# A crude peptide, without hydrogens: a zigzag backbone with side chains that point away from it.
write_peptide() {
    printf '%s\n' 'ALA CB' 'ASN CB CG OD1 ND2' 'ILE CB CG1 CG2 CD' 'SER CB OG' | awk '
        function atom(name, x, y, z) {
            printf "ATOM  %5d  %-3s %3s A%4d    %8.3f%8.3f%8.3f  1.00  0.00\n", ++n, name, $1, NR, x, side * y, z
        }
        {
            x = 3.7 * NR; side = NR % 2 ? 1 : -1
            atom("N", x, -0.3, 0); atom("CA", x + 1.2, 0.5, 0.2)
            atom("C", x + 2.5, -0.3, 0); atom("O", x + 2.5, -1.5, -0.3)
            for (k = 2; k <= NF; k++) atom($k, x + 1.2 + 0.7 * (k % 2), 1.1 * k - 0.6, 0.45 * k)
        }
        END { atom("OXT", x + 3.6, 0.4, 0.1) }' >peptide.pdb
}

# prepare FORCE_FIELD WATER: solvated.gro, topol.top and in.yaml, by GROMACS's usual commands.
prepare() {
    command -v gmx || skip "needs gmx"
    write_peptide
    gmx pdb2gmx -f peptide.pdb -ff "$1" -water "$2" -o peptide.gro
    gmx solvate -cp peptide.gro -cs -box 2.6 2.6 2.6 -p topol.top -o solvated.gro
    GMXLIB=$(gmx --version | sed -n 's/^Data prefix: *//p')/share/gromacs/top
    export GMXLIB
    echo '{system: {coordinates: solvated.gro, topology: topol.top}, coulomb: {method: reaction-field}}' >in.yaml
}

# agrees TERM NAME...: our term is the sum of GROMACS's, whose single precision allows a relative 1e-4.
agrees() {
    term=$1
    shift
    printf '%s\n' "$@" '' | gmx energy -dp -xvg none -o "$term.xvg"
    sum=$(awk '{for (k = 2; k <= NF; k++) sum += $k} END {printf "%.8f", sum}' "$term.xvg")
    holds stdout "(.energies | $term) / $sum - 1 | fabs < 1e-4"
}

same_energies() {
    prepare "$1" "$2"
    printf '%s\n' continuation=yes constraints=h-bonds coulombtype=reaction-field >grompp.mdp
    gmx grompp -c solvated.gro -maxwarn 1
    gmx mdrun -nt 1 -rerun solvated.gro
    exits 0 froglet energy in.yaml --reference --json
    agrees .bond Bond
    agrees .angle Angle
    agrees .proper_dihedral+.improper_dihedral Proper "$3"
    agrees .lj_14 LJ-14
    agrees .coulomb_14 Coulomb-14
    agrees .lj 'LJ-(SR)'
    agrees .coulomb 'Coulomb-(SR)'
}

refused() {
    prepare "$1" "$2"
    exits 2 froglet check in.yaml
    contains stderr "$3"
}

check "a decimal-comma locale changes nothing" decimal_comma
check "pdb2gmx's AMBER topology has GROMACS's energies" same_energies amber99sb-ildn tip3p Per.
check "pdb2gmx's OPLS topology has GROMACS's energies" same_energies oplsaa spce Ryckaert
check "CMAP is refused by name" refused charmm27 tip3p "[ cmap ] is not supported"
finish
