package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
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
	s := readStat(fmt.Sprintf("/proc/%d/stat", pid))
	return s.number(userTime) + s.number(systemTime)
}

// ProcessorTicksWithChildren is ProcessorTicks for a process and its children, whether they are running or have ended.
func ProcessorTicksWithChildren(pid int) (ticks float64) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		if s := readStat(path); path == fmt.Sprintf("/proc/%d/stat", pid) || s.number(parentID) == float64(pid) {
			ticks += s.number(userTime) + s.number(systemTime) + s.number(endedChildrenUserTime) + s.number(endedChildrenSystemTime)
		}
	}
	return ticks
}

// stat has the fields of a process's stat file. They are counted from the end of the program's name, which may hold spaces.
type stat []string

const (
	parentID                = 1
	userTime                = 11
	systemTime              = 12
	endedChildrenUserTime   = 13
	endedChildrenSystemTime = 14
)

func readStat(path string) stat {
	text, _ := os.ReadFile(path)
	return strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
}

func (s stat) number(field int) float64 {
	if field >= len(s) {
		return 0
	}
	number, _ := strconv.ParseFloat(s[field], 64)
	return number
}
