package edit

import (
	"encoding/json"
	"fmt"

	"github.com/lorekeep/lorekeep/internal/lib/text"
)

// LockName is the file that records how far a folder has been pulled. No compilation reads it, so it is outside every hash.
const LockName = "lorekeep.lock"

const lockVersion = 1

// Lock is the content of a lock file. Its zero value is that of a folder that was never pulled.
type Lock struct {
	Version int `json:"version"`
	// Pulled holds the number of the last release whose edits the folder has, by setting and then by channel.
	Pulled map[string]map[string]int `json:"pulled"`
}

// ParseLock reads a lock file. Nil gives the zero Lock.
func ParseLock(data []byte) (Lock, error) {
	var lock Lock
	if data == nil {
		return lock, nil
	}
	decoded, err := text.Decode(data)
	if err == nil {
		err = json.Unmarshal(decoded, &lock)
	}
	if err != nil {
		return Lock{}, fmt.Errorf("%s cannot be read: %w; after a merge conflict in it, keep the higher number of each channel", LockName, err)
	}
	if lock.Version != lockVersion {
		return Lock{}, fmt.Errorf("%s has the version %d, but this program reads version %d; upgrade it", LockName, lock.Version, lockVersion)
	}
	return lock, nil
}

// Release returns the number of the last release that was pulled from a channel, or 0.
func (l *Lock) Release(setting, channel string) int { return l.Pulled[setting][channel] }

// SetRelease records that the folder has the edits of a channel up to a release.
func (l *Lock) SetRelease(setting, channel string, release int) {
	if l.Pulled == nil {
		l.Pulled = map[string]map[string]int{}
	}
	if l.Pulled[setting] == nil {
		l.Pulled[setting] = map[string]int{}
	}
	l.Pulled[setting][channel] = release
}

// Encode returns the file, with a line for each channel so that git can merge it.
func (l *Lock) Encode() []byte {
	data, _ := json.MarshalIndent(Lock{lockVersion, l.Pulled}, "", "  ") // Strings and numbers always marshal.
	return append(data, '\n')
}
