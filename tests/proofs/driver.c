/* Runs the wrappers that hardware.py writes. A request is a wrapper's number, a size and that many bytes,
 * which the wrapper changes in place. The reply is those bytes. */
#include <stdint.h>
#include <stdio.h>

extern void (*const wrappers[])(uint8_t *record);

int main(void) {
    static _Alignas(1024) uint8_t record[1 << 16];
    uint32_t header[2];
    while (fread(header, sizeof header, 1, stdin) == 1) {
        if (header[1] > sizeof record || fread(record, header[1], 1, stdin) != 1)
            return 1;
        wrappers[header[0]](record);
        if (fwrite(record, header[1], 1, stdout) != 1)
            return 1;
    }
    return 0;
}
