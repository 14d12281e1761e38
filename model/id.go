package model

import (
	"encoding/base64"
	"encoding/binary"
)

// NewID returns an opaque, globally unique id. The parts must cover everything
// that the object varies by, because client caches merge objects with equal ids.
func NewID(typeName string, parts ...string) string {
	raw := appendPart(make([]byte, 0, 192), typeName)
	for _, part := range parts {
		raw = appendPart(raw, part)
	}
	return base64.RawURLEncoding.EncodeToString(raw)
}

func appendPart(raw []byte, part string) []byte {
	return append(binary.AppendUvarint(raw, uint64(len(part))), part...)
}

// ParseID undoes NewID. The type name is empty if id is not one of ours.
func ParseID(id string) (typeName string, parts []string) {
	raw, err := base64.RawURLEncoding.DecodeString(id)
	if err != nil || len(raw) == 0 {
		return "", nil
	}
	for len(raw) > 0 {
		length, width := binary.Uvarint(raw)
		if width <= 0 || length > uint64(len(raw)-width) {
			return "", nil
		}
		end := width + int(length)
		parts, raw = append(parts, string(raw[width:end])), raw[end:]
	}
	return parts[0], parts[1:]
}
