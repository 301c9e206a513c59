package main

import (
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"
)

// useHugePages has the next megabytes of heap come in a few large pages. Where Linux gives
// those only on request, faulting in small ones is a sixth of a run's work.
//
// The runtime maps its heap in steps of 4 MiB. A block just over that size makes it map two, and
// costs no memory, since nothing touches it. What is left over after it is then used first.
func useHugePages() {
	const step = 4 << 20
	block := make([]byte, step+1)
	// This is only advice, so it harms nothing where it is refused, or where the range runs past the heap.
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(&block[0])), 4*step, syscall.MADV_HUGEPAGE)
	runtime.KeepAlive(block)
	// The collector counts the block, so it gets one more step before its first run.
	debug.SetGCPercent(gcPercent + 100)
}
