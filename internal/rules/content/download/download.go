// Package download writes a revision, or what has changed since an earlier one, as one translated file for clients that work offline.
package download

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// Version is all that the definitions of a download depend on. Clients hold it as an opaque token.
type Version struct {
	Revision string `json:"r"`
	// Languages is the key of the translator, which ends in the source language.
	Languages string `json:"l"`
	// Kinds is sorted, and empty for all.
	Kinds []string `json:"k,omitempty"`
	// ServerOnly is set if the download has content that is hidden from players.
	ServerOnly bool `json:"s,omitempty"`
}

// String returns the token.
func (v Version) String() string {
	// Strings always marshal.
	text, _ := json.Marshal(v)
	return base64.RawURLEncoding.EncodeToString(text)
}

// ParseVersion reads a token, and reports whether it is one.
func ParseVersion(token string) (version Version, ok bool) {
	text, err := base64.RawURLEncoding.DecodeString(token)
	if err == nil {
		err = json.Unmarshal(text, &version)
	}
	return version, err == nil && version.String() == token && model.IsSHA256(version.Revision)
}

// Locale returns the best language that the download has.
func (v Version) Locale() model.Locale {
	first, _, _ := strings.Cut(v.Languages, ",")
	return model.Locale(first)
}

// Download is some kinds of a revision in one reader's languages.
type Download struct {
	Version    Version
	snapshot   *content.Snapshot
	translator translation.Translator
}

// Of returns the download of a snapshot, which may be a projection. No kinds means all.
func Of(snapshot *content.Snapshot, languages locale.Preference, source model.Locale, kinds []string) *Download {
	translator := translation.Of(snapshot).Translator(languages, source)
	version := Version{Revision: snapshot.Manifest.Revision, Languages: translator.Key(), ServerOnly: snapshot != projection.Of(snapshot)}
	for _, kind := range kinds {
		if name := strings.ToLower(strings.TrimSpace(kind)); name != "" {
			version.Kinds = append(version.Kinds, name)
		}
	}
	slices.Sort(version.Kinds)
	version.Kinds = slices.Compact(version.Kinds)
	return &Download{version, snapshot, translator}
}

// Follows reports whether the download can be given as changes to one of an earlier version.
func (d *Download) Follows(earlier Version) bool {
	return earlier.Locale() == d.Version.Locale() && slices.Equal(earlier.Kinds, d.Version.Kinds)
}

// Restore returns the download that a version stands for, given its revision as the reader may see it.
// It returns nil if that reader could not have had that version.
func Restore(version Version, snapshot *content.Snapshot) *Download {
	if !version.ServerOnly {
		snapshot = projection.Of(snapshot)
	}
	source := model.Locale(version.Languages[strings.LastIndexByte(version.Languages, ',')+1:])
	restored := Of(snapshot, locale.ParseAcceptLanguage(version.Languages), source, version.Kinds)
	if restored.Version.String() != version.String() {
		return nil
	}
	return restored
}

func (d *Download) kinds() []string {
	return slices.DeleteFunc(d.snapshot.Kinds(), func(kind string) bool {
		return kind == content.KindOfKinds || kind == translation.Kind || d.Version.Kinds != nil && !slices.Contains(d.Version.Kinds, kind)
	})
}

func (d *Download) appendBody(text []byte, definition *content.Definition) []byte {
	return jsondoc.Compact.Append(text, d.translator.Body(d.snapshot, definition))
}

// has reports whether the download, which may be nil, has a definition with the same kind and key, and this body.
func (d *Download) has(definition *content.Definition, body []byte) bool {
	if d == nil {
		return false
	}
	own := d.snapshot.Definition(definition.Kind, definition.Key)
	return own != nil && bytes.Equal(d.appendBody(make([]byte, 0, len(body)), own), body)
}

// Write writes the download as JSON. Unless since is nil, it writes only what differs from that download.
func (d *Download) Write(to io.Writer, since *Download) error {
	// The first error stays in the writer, and Flush returns it.
	out := bufio.NewWriter(to)
	write := func(parts ...string) {
		for _, part := range parts {
			_, _ = out.WriteString(part)
		}
	}
	sinceText := "null"
	if since != nil {
		sinceText = quote(since.Version.String())
	}
	write(`{"revision":`, quote(d.Version.Revision), `,"locale":`, quote(string(d.Version.Locale())),
		`,"version":`, quote(d.Version.String()), `,"since":`, sinceText, `,"definitions":{`)
	var body []byte
	beforeKind := ""
	for _, kind := range d.kinds() {
		beforeKey := beforeKind + quote(kind) + ":{"
		for _, definition := range d.snapshot.Definitions(kind) {
			body = d.appendBody(body[:0], definition)
			if !since.has(definition, body) {
				write(beforeKey, quote(definition.Key), ":", string(body))
				beforeKey = ","
			}
		}
		if beforeKey == "," {
			write("}")
			beforeKind = ","
		}
	}
	write(`},"removed":`, d.removedSince(since).String(), "}\n")
	return out.Flush()
}

func (d *Download) removedSince(since *Download) *jsondoc.Value {
	removed := jsondoc.NewObject()
	if since == nil {
		return removed
	}
	for _, kind := range since.kinds() {
		keys := jsondoc.NewArray()
		for _, definition := range since.snapshot.Definitions(kind) {
			if d.snapshot.Definition(kind, definition.Key) == nil {
				keys.Items = append(keys.Items, jsondoc.NewString(definition.Key))
			}
		}
		if keys.Items != nil {
			removed.Set(kind, keys)
		}
	}
	return removed
}

func quote(text string) string { return string(jsondoc.Compact.AppendString(nil, text)) }
