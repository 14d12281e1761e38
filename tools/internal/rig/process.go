package rig

import (
	"fmt"
	"os"
	"strings"
)

// ProcField returns a value from a file of /proc, or "" on a system without it.
func ProcField(path, name string) string {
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
	ResidentNow  = "VmRSS"
	ResidentPeak = "VmHWM"
)

// Megabytes returns a measure of a process's memory, or 0 if the system does not say.
func Megabytes(pid int, measure string) float64 {
	var kibibytes float64
	_, _ = fmt.Sscan(ProcField(fmt.Sprintf("/proc/%d/status", pid), measure), &kibibytes)
	return kibibytes * 1024 / 1e6
}

// ProcessorTicks returns the processor time that a process has used, in clock ticks, or 0 if the system does not say.
func ProcessorTicks(pid int) float64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The fields are counted from the end of the program's name, which may hold spaces.
	fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
	const userTime, systemTime = 11, 12
	if len(fields) <= systemTime {
		return 0
	}
	var user, system float64
	_, _ = fmt.Sscan(fields[userTime]+" "+fields[systemTime], &user, &system)
	return user + system
}
