//go:build !ci

package native

// #include <malloc.h>
// static void trim(void) {
// #ifdef __GLIBC__
// 	malloc_trim(0);
// #endif
// }
import "C"

// trimHeap gives back what OpenGL has freed. glibc would keep it, and so the most that all windows ever took together.
func trimHeap() { C.trim() }
