package admin

import (
	"runtime"
)

// heapFloorBytes is added to what the garbage collector takes for the live
// heap. A small game needs so little that a busy server would otherwise collect
// dozens of times a second.
const heapFloorBytes = 16 << 20

// raiseHeapFloor holds a block of memory until the returned function is called. The block is never written, so it uses
// no physical memory. A higher GOGC would also work, but would cost a large game much more than a small one.
func raiseHeapFloor() (lower func()) {
	block := make([]byte, heapFloorBytes)
	return func() { runtime.KeepAlive(block) }
}
