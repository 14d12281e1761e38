package model

import (
	"strconv"
	"time"
)

// DraftState says whether a draft can be edited.
type DraftState string

// The states of a draft.
const (
	DraftOpen      DraftState = "OPEN"
	DraftPublished DraftState = "PUBLISHED"
)

// Draft is a named list of changes on top of a channel's sources.
type Draft struct {
	Sequence int64
	World
	Key   string
	State DraftState
	// BaseRelease is the release that the changes are on top of, and SourcesHash names its sources.
	BaseRelease int64
	SourcesHash string
	EditVersion int
	ChangeCount int
	// LastNumber is the highest number that a change has had.
	LastNumber           int
	CreatedBy            string
	CreatedAt, UpdatedAt time.Time
}

// ID is the draft's opaque id.
func (d *Draft) ID() string { return NewID("Draft", strconv.FormatInt(d.Sequence, 10)) }

// UnreleasedContent is the content of a revision that is stored nowhere. Package content's Snapshot implements it.
type UnreleasedContent interface{ ManifestJSON() []byte }
