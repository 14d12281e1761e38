package model

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// SaveRef names a run, a sheet or a checkpoint. Each player's are numbered
// from one counter, so a number is never used again after a deletion.
type SaveRef struct {
	Player Player
	Number int64
}

func (r SaveRef) id(typeName string, more ...string) string {
	return NewID(typeName, append([]string{r.Player.Setting, r.Player.Channel, r.Player.Key, strconv.FormatInt(r.Number, 10)}, more...)...)
}

// The GraphQL types whose ids hold a SaveRef.
const (
	TypeRun        = "Run"
	TypeSheet      = "Sheet"
	TypeCheckpoint = "SheetCheckpoint"
)

// SaveParts is how many parts such an id has.
const SaveParts = 4

// ParseSaveID reads the id of an object of that type. Any other text gives false.
func ParseSaveID(typeName, id string) (SaveRef, bool) {
	found, parts := ParseID(id)
	if found != typeName || len(parts) != SaveParts || !IsIdentifier(parts[0]) || !IsIdentifier(parts[1]) || !IsPlainText(parts[2]) {
		return SaveRef{}, false
	}
	number, err := strconv.ParseInt(parts[3], 10, 64)
	ref := SaveRef{Player{World: World{Setting: parts[0], Channel: parts[1]}, Key: parts[2]}, number}
	// Only the canonical spelling is accepted, because a deletion returns the id and a client's cache evicts by it.
	return ref, err == nil && ref.id(typeName) == id
}

// Run records what one player is playing.
type Run struct {
	SaveRef
	// Revision is the hash that the run is pinned to, and Mode is "" if it has none.
	Revision, Mode string
	Launch         *Launch
	// Ruleset is "" for a run without one. LibraryVersion is the version that is
	// pinned in the library, or 0 if the ruleset comes from the revision.
	Ruleset        string
	LibraryVersion int
	Layers         []string
	// ServerAuthority is set if the player's token may only read, buy and sell.
	ServerAuthority      bool
	EditVersion          int
	CreatedAt, UpdatedAt time.Time
}

// ID is the run's opaque id.
func (r *Run) ID() string { return r.id(TypeRun) }

// RunAuthority says who may change a run.
type RunAuthority string

// The authorities of a run.
const (
	RunAuthorityPlayer RunAuthority = "PLAYER"
	RunAuthorityServer RunAuthority = "SERVER"
)

// Authority says who may change the run.
func (r *Run) Authority() RunAuthority {
	if r.ServerAuthority {
		return RunAuthorityServer
	}
	return RunAuthorityPlayer
}

// SheetDocuments is a character as stored: JSON text, in the layout that it was last saved in.
type SheetDocuments struct{ Document, Live []byte }

// Size is the number of bytes in both documents.
func (d SheetDocuments) Size() int { return len(d.Document) + len(d.Live) }

// Sheet is a stored character.
type Sheet struct {
	SaveRef
	SheetDocuments
	Name    *string
	Ruleset string
	// Run is nil for a sheet in the player's library.
	Run                  *Run
	EditVersion          int
	CreatedAt, UpdatedAt time.Time
}

// ID is the sheet's opaque id.
func (s *Sheet) ID() string { return s.id(TypeSheet) }

// Checkpoint is a sheet as it was stored at one time.
type Checkpoint struct {
	SaveRef
	SheetDocuments
	// Sheet is the sheet as it is now, whose ruleset the checkpoint is read under.
	Sheet            *Sheet
	SheetEditVersion int
	Name             *string
	CreatedAt        time.Time
}

// ID is the checkpoint's opaque id.
func (c *Checkpoint) ID() string { return c.id(TypeCheckpoint) }

// IsPlainText reports whether text is valid UTF-8 without control characters, which both databases can store.
func IsPlainText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// EditVersionConflict refuses a change that was based on an older state of a run or a sheet.
type EditVersionConflict struct {
	Refusal
	CurrentEditVersion int
}

// CheckEditVersion refuses a change to the thing named unless it is at the expected version.
func CheckEditVersion(thing string, current, expected int) error {
	if current == expected {
		return nil
	}
	refusal := Refusef(CodeVersionConflict, "the %s is at edit version %d, not %d; read it again", thing, current, expected)
	return &EditVersionConflict{*refusal.At("expectedEditVersion"), current}
}
