package model

import (
	"regexp"
	"strconv"
	"time"
)

// Revision is a stored bundle, as seen from one channel of its setting.
type Revision struct {
	World
	Hash string
	// DisplayName, Description and SourceLocale are outside the hash, and come from a release.
	DisplayName  string
	Description  string
	SourceLocale Locale
	// FirstSourceLocale is that of the revision's first release.
	FirstSourceLocale Locale
	PublishedAt       time.Time
	// DraftID and Unreleased are set for the revision of a draft.
	DraftID    string
	Unreleased UnreleasedContent
}

// ID is the revision's opaque id.
func (r *Revision) ID() string { return NewID("Revision", r.Setting, r.Channel, r.Hash) }

// SeenFrom returns the revision as reached through another channel of its setting.
func (r *Revision) SeenFrom(world World) *Revision {
	seen := *r
	seen.World = world
	return &seen
}

// Release points a channel at a revision. Releases are an append-only log.
type Release struct {
	// Sequence rises with each release of the installation.
	Sequence int64
	World
	Presentation
	Revision   *Revision
	Note       string
	Actor      string
	ReleasedAt time.Time
	// RestoredSequence is the release that a rollback returned to, or 0.
	RestoredSequence int64
	// SourcesHash names the blob that lists its Sources. It is empty if they were not kept.
	SourcesHash string
}

// ID is the release's opaque id.
func (r *Release) ID() string { return NewID("Release", strconv.FormatInt(r.Sequence, 10)) }

// Equal reports whether two presentations say the same.
func (p Presentation) Equal(other Presentation) bool {
	sameLaunch := p.Launch == other.Launch || p.Launch != nil && other.Launch != nil && *p.Launch == *other.Launch
	p.Launch, other.Launch = nil, nil
	return sameLaunch && p == other
}

var identifierPattern = regexp.MustCompile(`^[A-Za-z0-9._-]{1,128}$`)

// IsIdentifier reports whether text can name a package, a setting or a channel.
func IsIdentifier(text string) bool { return identifierPattern.MatchString(text) }
