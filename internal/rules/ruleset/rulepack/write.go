package rulepack

import (
	"encoding/base64"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// The Marinara Engine releases that read the Supported API. No commit of the
// engine builds a package written here, so that field is all zeros.
const (
	engineMin          = "2.5.1"
	engineMaxExclusive = "4.0.0"
)

// Header is the part of a manifest that an author chooses.
type Header struct {
	Key         string
	Name        string
	Version     string
	Description string
	API         Capability
}

// FileName returns the name under which a registry expects the package file.
func (h Header) FileName() string { return h.Key + "-" + h.Version + ".ruleset.json" }

// Write returns a package file. The same input gives the same bytes. It checks
// nothing: Open the result to know that it is sound.
func Write(header Header, files []File) []byte {
	contents := jsondoc.NewObject()
	for _, file := range files {
		contents.Set(file.Path, jsondoc.NewString(base64.StdEncoding.EncodeToString(file.Data)))
	}
	return object{
		{Key: "format", Value: text(format)},
		{Key: "version", Value: number(1)},
		{Key: "manifest", Value: header.manifest(files)},
		{Key: "files", Value: contents},
	}.value().Indented()
}

func (h Header) manifest(files []File) *jsondoc.Value {
	paths, checksums := jsondoc.NewArray(), jsondoc.NewArray()
	for _, file := range files {
		paths.Items = append(paths.Items, text(file.Path))
		checksums.Items = append(checksums.Items, object{
			{Key: "path", Value: text(file.Path)},
			{Key: "sha256", Value: text(jsondoc.HashBytes(file.Data))},
			{Key: "bytes", Value: number(len(file.Data))},
		}.value())
	}
	return object{
		{Key: "schemaVersion", Value: number(2)},
		{Key: "capabilityApi", Value: object{{Key: "major", Value: number(h.API.Major)}, {Key: "minor", Value: number(h.API.Minor)}}.value()},
		{Key: "builtAgainst", Value: object{
			{Key: "engineVersion", Value: text(engineMin)}, {Key: "engineCommit", Value: text(strings.Repeat("0", 40))},
		}.value()},
		{Key: "id", Value: text(h.Key)},
		{Key: "name", Value: text(h.Name)},
		{Key: "version", Value: text(h.Version)},
		{Key: "description", Value: text(h.Description)},
		{Key: "engine", Value: object{{Key: "min", Value: text(engineMin)}, {Key: "maxExclusive", Value: text(engineMaxExclusive)}}.value()},
		{Key: "kind", Value: jsondoc.NewArray(text("ruleset"))},
		{Key: "entrypoints", Value: jsondoc.NewObject()},
		{Key: "contributions", Value: object{{Key: "assets", Value: object{{Key: "paths", Value: paths}}.value()}}.value()},
		{Key: "files", Value: checksums},
		{Key: "permissions", Value: jsondoc.NewArray()},
		{Key: "restartRequired", Value: jsondoc.NewBool(false)},
	}.value()
}

type object []jsondoc.Member

func (o object) value() *jsondoc.Value { return jsondoc.NewObject(o...) }

func text(s string) *jsondoc.Value { return jsondoc.NewString(s) }
func number(n int) *jsondoc.Value  { return jsondoc.NewInt(int64(n)) }
