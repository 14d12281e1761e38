package admin

import (
	"runtime"
)

// heapFloorBytes is added to what the garbage collector takes for the live
// heap. A small game needs so little that a busy server would otherwise collect
// dozens of times a second.
const heapFloorBytes = 16 << 20

// raiseHeapFloor lasts until the result is called. Its block is never touched,
// so it is not resident, and unlike a higher GOGC it costs a large game no more
// than a small one.
func raiseHeapFloor() (lower func()) {
	block := make([]byte, heapFloorBytes)
	return func() { runtime.KeepAlive(block) }
}
