package jsonedit

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// splicer copies a text, and rewrites the smallest values that contain the differences.
// So one changed number in a large file costs no second parse of that file.
type splicer struct {
	editor
	text, out []byte
	// copied is how much of text has been dealt with.
	copied int
}

func (s *splicer) visit(old, wanted *jsondoc.Value) error {
	if old == wanted {
		return nil
	}
	sameKey := func(a, b jsondoc.Member) bool { return a.Key == b.Key }
	if old.Is(jsondoc.Object) && wanted.Is(jsondoc.Object) && slices.EqualFunc(old.Members, wanted.Members, sameKey) {
		for i, member := range old.Members {
			if err := s.visit(member.Value, wanted.Members[i].Value); err != nil {
				return err
			}
		}
		return nil
	}
	if jsondoc.Equal(old, wanted) {
		return nil
	}
	if old.Is(jsondoc.Array) && wanted.Is(jsondoc.Array) && len(old.Items) == len(wanted.Items) {
		return s.visitItems(old, wanted)
	}
	return s.rewrite(old, wanted)
}

func (s *splicer) visitItems(old, wanted *jsondoc.Value) error {
	pairs := Pairs(old, wanted)
	if slices.ContainsFunc(pairs, func(pair Pair) bool { return pair.Old < 0 }) {
		return s.rewrite(old, wanted)
	}
	for _, pair := range pairs {
		if err := s.visit(old.Items[pair.Old], pair.Value); err != nil {
			return err
		}
	}
	return nil
}

func (s *splicer) rewrite(old, wanted *jsondoc.Value) error {
	start := int(old.Offset)
	end := start + lengthOfValue(s.text[start:])
	tree, err := hujson.Parse(s.text[start:end:end])
	if err != nil {
		return errLayout
	}
	line := s.text[bytes.LastIndexByte(s.text[:start], '\n')+1 : start]
	content := bytes.TrimLeft(line, " \t")
	// A value that shares its line with an opening bracket is part of something written on one line.
	isInline := bytes.Count(content, []byte("{"))+bytes.Count(content, []byte("[")) > 0
	s.update(&tree, old, wanted, layout{string(line[:len(line)-len(content)]), isInline})
	s.out, s.copied = append(append(s.out, s.text[s.copied:start]...), tree.Pack()...), end
	return nil
}

// lengthOfValue returns the length of the valid JSON value, with any comments inside it, that text starts with.
func lengthOfValue(text []byte) int {
	if !bytes.ContainsAny(text[:1], `{["`) {
		return len(text) - len(bytes.TrimLeft(text, "0123456789+-.Eaeflnrstu"))
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; rest[0] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			i += lengthOfString(rest) - 1
		case '/':
			i += lengthOfComment(rest) - 1
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

func lengthOfString(text []byte) int {
	i := 1
	for ; i < len(text)-1 && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func lengthOfComment(text []byte) int {
	if bytes.HasPrefix(text, []byte("/*")) {
		return bytes.Index(text[2:], []byte("*/")) + len("/**/")
	}
	return max(1, bytes.IndexAny(text, "\r\n"))
}
