#include <samebits.h>
