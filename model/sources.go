package model

import "regexp"

// Sources is what a release was compiled from.
type Sources struct {
	// Roots are folders among the files, each a package or a folder of packages.
	Roots []string `json:"roots"`
	// Files is sorted by path.
	Files []SourceFile `json:"files"`
}

// SourceFile names the bytes of one file by their hash.
type SourceFile struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
}

// Hashes lists the hash of each file.
func (s Sources) Hashes() []string {
	hashes := make([]string, len(s.Files))
	for i, file := range s.Files {
		hashes[i] = file.SHA256
	}
	return hashes
}

var sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// IsSHA256 reports whether text is a SHA-256 hash in lower-case hexadecimal.
func IsSHA256(text string) bool { return sha256Pattern.MatchString(text) }
