#!/bin/sh
# Fuzzes one reader with clang's libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer:
#
#     tests/fuzz/run.sh input|gro|top|checkpoint [SECONDS]
#
# The corpus, and any text that breaks the reader, stay in build/fuzz/NAME. Make each finding a unit test.
set -eu
name=$1
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$root/build/fuzz/$name/corpus"
cd "$root/build/fuzz"

compile() {
    clang-22 -std=c23 -D_GNU_SOURCE -I"$root" -I"$root/src" -O1 -g -fno-sanitize-recover=all \
        -fsanitize=address,undefined "$@"
}

# The readers need no device, so only the folders below it are compiled.
for file in "$root"/src/base/*.c "$root"/src/model/*.c "$root"/src/formats/*.c "$root"/src/build/*.c \
    "$root"/src/input/*.c "$root"/src/analysis/*.c "$root"/src/run/restart.c; do
    object=$(basename "$(dirname "$file")")-$(basename "$file" .c).o
    if [ ! -f "$object" ] || [ -n "$(find "$file" "$root"/src/*/*.h -newer "$object")" ]; then
        compile -fsanitize=fuzzer-no-link -Dcalloc=small_calloc -c "$file" -o "$object"
    fi
done
rm -f "$name/fuzzer"
compile -fsanitize=fuzzer "$root/tests/fuzz/$name.c" ./*.o -o "$name/fuzzer" -lyaml -ljansson -lgsl -lz -lm

cd "$name"
cp "$root"/tests/samples/* .
case $name in
input) cp ./*.yaml corpus ;;
gro) cp ./*.gro corpus ;;
top) sed '/#include/d' solution.top | cat field.itp - >corpus/whole.top && cp solution.top corpus ;;
esac

# The dictionary: each key of the input, and each section of a topology.
sed -n 's/^ *{[A-Z_(]*"\([a-z_]*\.\)*\([a-z_]*\)".*/"\2"/p' "$root/src/input/keys.c" "$root/src/formats/top.c" >words
./fuzzer corpus -dict=words -max_total_time="${2:-600}" -max_len=40000 -timeout=60
