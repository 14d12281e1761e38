package delay

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// timer is one of the kernel's. Go's own timers wake up to a millisecond late on Linux.
type timer struct {
	descriptor int
	file       *os.File
}

func newTimer() (timer, error) {
	descriptor, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return timer{}, err
	}
	return timer{descriptor, os.NewFile(uintptr(descriptor), "timer")}, nil
}

func (t timer) sleepUntil(due time.Time) error {
	left := time.Until(due)
	if left <= 0 {
		return nil
	}
	if err := unix.TimerfdSettime(t.descriptor, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(left))}, nil); err != nil {
		return err
	}
	var expirations [8]byte
	_, err := t.file.Read(expirations[:])
	return err
}

func (t timer) close() { t.file.Close() }
