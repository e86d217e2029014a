/* Prints doc/input.md. */
#include "input/input.h"

#include <stdio.h>

int main(void) {
    Bytes text = {0};
    input_manual(&text);
    bool ok = !text.failed && fputs(text.at, stdout) >= 0;
    bytes_free(&text);
    return !ok;
}
