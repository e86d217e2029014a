/* Prints doc/input.md. */
#include "input/input.h"

#include <stdio.h>

int main() {
    Bytes text = {};
    input_manual(&text);
    bool ok = !text.failed && fputs(text.at, stdout) >= 0;
    bytes_free(&text);
    return !ok;
}
