// Reads records of SLOTS slots: a function's index, then its arguments. Writes one slot for each result.

#include <stdint.h>
#include <stdio.h>

extern void (*const functions[])(void *slots);

int main(void) {
    uint64_t slots[SLOTS][4];
    while (fread(slots, sizeof slots, 1, stdin) == 1) {
        functions[slots[0][0]](slots);
        fwrite(slots[0], sizeof slots[0], 1, stdout);
    }
    return 0;
}
