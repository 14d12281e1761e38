package main

import (
	"fmt"
	"os"
	"strings"
)

// procField returns a value from a file of /proc, or "" on a system without it.
func procField(path, name string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// The measures of a process's memory.
const (
	residentNow  = "VmRSS"
	residentPeak = "VmHWM"
)

// megabytes returns 0 if the system does not say.
func megabytes(pid int, measure string) float64 {
	var kibibytes float64
	_, _ = fmt.Sscan(procField(fmt.Sprintf("/proc/%d/status", pid), measure), &kibibytes)
	return kibibytes * 1024 / 1e6
}
