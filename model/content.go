package model

// Locale is a language tag in its canonical spelling, such as "pt-BR".
type Locale string

// DefaultLocale is the source language of content that names none.
const DefaultLocale Locale = "en"

// LiveChannel is the default channel, and the only one open to the public.
const LiveChannel = "live"

// World is one setting on one channel. All player state belongs to one.
type World struct {
	Setting string
	Channel string
}

// PackageRef names one version of a package, spelled as its author wrote it.
type PackageRef struct {
	Key     string `json:"key"`
	Version string `json:"version"`
}

// Manifest lists what a bundle holds. Its hash is the revision.
type Manifest struct {
	SchemaVersion int    `json:"schemaVersion"`
	Setting       string `json:"configName"`
	// Chain lists "package@version" in the order of application.
	Chain     []string   `json:"configChain"`
	Artifacts []Artifact `json:"artifacts"`
	Revision  string     `json:"revision"`
}

// Artifact is a manifest's entry for one map of definitions.
type Artifact struct {
	Kind            string `json:"kind"`
	Path            string `json:"path"`
	Hash            string `json:"hash"`
	DefinitionCount int    `json:"definitionCount"`
}

// Presentation is the part of a setting file that is outside the revision.
type Presentation struct {
	DisplayName  string
	Description  string
	SourceLocale Locale
	// Launch is nil for a setting that is not playable.
	Launch *Launch
}

// Launch is the entry point of a playable setting.
type Launch struct {
	RunDefinitionID string `json:"runDefinitionId"`
	PlayerEntityID  string `json:"playerEntityId"`
	ModeID          string `json:"modeId"`
}
