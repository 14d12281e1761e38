package richtext

import (
	"strings"
	"unicode"
)

// Style is how a span looks. The zero value is the reader's ordinary text.
type Style struct {
	Bold, Italic, Underlined, Strikethrough, Obfuscated bool

	color color
}

// Color returns the colour as "#rrggbb", or nil if none is set.
func (s Style) Color() *string {
	if !s.color.set {
		return nil
	}
	return new(s.color.hex())
}

// ColorName returns the name of a named colour, such as "gold", or nil.
func (s Style) ColorName() *string {
	if s.color.name == "" {
		return nil
	}
	return &s.color.name
}

// Span is a stretch of text in one style.
type Span struct {
	Text string
	Style
}

// styleState is the style that the open tags give. If ramp is set, the colour differs for each character.
type styleState struct {
	Style
	ramp *ramp
}

func (s styleState) with(t tag) styleState {
	switch t.decoration {
	case bold:
		s.Bold = !t.off
	case italic:
		s.Italic = !t.off
	case underlined:
		s.Underlined = !t.off
	case strikethrough:
		s.Strikethrough = !t.off
	case obfuscated:
		s.Obfuscated = !t.off
	default:
		s.color, s.ramp = t.color, t.ramp
	}
	return s
}

// run is consecutive text with one styleState.
type run struct {
	styleState
	parts []string
}

// Spans returns the styled stretches, whose texts add up to Plain.
func (t Text) Spans() []Span {
	runs := runsOf(t.source)
	total, done := map[*ramp]int{}, map[*ramp]int{}
	for _, r := range runs {
		if r.ramp != nil {
			total[r.ramp] += len(characters(r.text()))
		}
	}
	spans := make([]Span, 0, len(runs))
	for _, r := range runs {
		if r.ramp == nil {
			spans = append(spans, Span{r.text(), r.Style})
			continue
		}
		for _, character := range characters(r.text()) {
			r.color = r.ramp.at(done[r.ramp], total[r.ramp])
			done[r.ramp]++
			spans = append(spans, Span{character, r.Style})
		}
	}
	return spans
}

func (r run) text() string { return strings.Join(r.parts, "") }

func runsOf(source string) []run {
	var runs []run
	states := []styleState{{}}
	for piece := range pieces(source) {
		current := states[len(states)-1]
		switch {
		case piece.kind == pieceOpen:
			states = append(states, current.with(piece.tag))
		case piece.text == "":
			states = states[:piece.depth+1]
		case len(runs) > 0 && runs[len(runs)-1].styleState == current:
			last := &runs[len(runs)-1]
			last.parts = append(last.parts, piece.text)
		default:
			runs = append(runs, run{current, []string{piece.text}})
		}
	}
	return runs
}

// characters splits text so that an accent, a skin tone or a joined emoji
// stays with what it belongs to.
func characters(text string) []string {
	const joiner, firstSkinTone, lastSkinTone = '\u200d', 0x1f3fb, 0x1f3ff
	var split []string
	start, joined := 0, false
	for i, r := range text {
		attaches := joined || r == joiner || unicode.IsMark(r) || r >= firstSkinTone && r <= lastSkinTone
		if i > 0 && !attaches {
			split = append(split, text[start:i])
			start = i
		}
		joined = r == joiner
	}
	return append(split, text[start:])
}
