package richtext

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// color is one of the sixteen named colours, or any other when name is empty.
type color struct {
	set  bool
	rgb  uint32
	name string
	// ansi is the terminal's code for a named colour.
	ansi uint8
}

var namedColors = map[string]struct {
	rgb  uint32
	ansi uint8
}{
	"black": {0x000000, 30}, "dark_blue": {0x0000aa, 34}, "dark_green": {0x00aa00, 32}, "dark_aqua": {0x00aaaa, 36},
	"dark_red": {0xaa0000, 31}, "dark_purple": {0xaa00aa, 35}, "gold": {0xffaa00, 33}, "gray": {0xaaaaaa, 37},
	"dark_gray": {0x555555, 90}, "blue": {0x5555ff, 94}, "green": {0x55ff55, 92}, "aqua": {0x55ffff, 96},
	"red": {0xff5555, 91}, "light_purple": {0xff55ff, 95}, "yellow": {0xffff55, 93},
	// White is the game's ordinary text, so a terminal uses its own, which is readable on any background.
	"white": {0xffffff, 39},
}

func parseColor(text string) (color, bool) {
	if digits, ok := strings.CutPrefix(text, "#"); ok && len(digits) == 6 {
		rgb, err := strconv.ParseUint(digits, 16, 24)
		return color{set: true, rgb: uint32(rgb)}, err == nil
	}
	name := strings.Replace(text, "grey", "gray", 1)
	named, ok := namedColors[name]
	return color{set: true, rgb: named.rgb, name: name, ansi: named.ansi}, ok
}

func (c color) hex() string { return fmt.Sprintf("#%06x", c.rgb) }

// ramp gives each character of a stretch of text a colour of its own.
type ramp struct {
	stops []uint32
	// phase shifts the colours, as a fraction of the whole ramp.
	phase float64
	// cyclic ramps end just before their first colour comes round again.
	cyclic bool
}

func parseGradient(arguments string) (*ramp, bool) {
	gradient := &ramp{}
	var parts []string
	if arguments != "" {
		parts = strings.Split(arguments, ":")
	}
	for i, part := range parts {
		if stop, ok := parseColor(part); ok {
			gradient.stops = append(gradient.stops, stop.rgb)
			continue
		}
		phase, err := strconv.ParseFloat(part, 64)
		if err != nil || i != len(parts)-1 || math.IsNaN(phase) || math.Abs(phase) > 1 {
			return nil, false
		}
		gradient.phase = phase
	}
	if len(gradient.stops) == 0 {
		gradient.stops = []uint32{0xffffff, 0x000000}
	}
	if gradient.phase < 0 {
		gradient.phase++
		slices.Reverse(gradient.stops)
	}
	return gradient, len(gradient.stops) > 1
}

func parseRainbow(arguments string) (*ramp, bool) {
	rainbow := &ramp{stops: []uint32{0xff0000, 0xffff00, 0x00ff00, 0x00ffff, 0x0000ff, 0xff00ff}, cyclic: true}
	tenths, reversed := strings.CutPrefix(arguments, "!")
	if reversed {
		slices.Reverse(rainbow.stops)
	}
	if tenths == "" {
		return rainbow, true
	}
	phase, err := strconv.Atoi(tenths)
	rainbow.phase = float64((phase%10+10)%10) / 10
	return rainbow, err == nil
}

// at returns the colour of one of count characters.
func (r *ramp) at(index, count int) color {
	segments, steps := len(r.stops)-1, max(count-1, 1)
	if r.cyclic {
		segments, steps = len(r.stops), count
	}
	whole, fraction := math.Modf(float64(index*segments)/float64(steps) + r.phase*float64(segments))
	from, to := r.stops[int(whole)%len(r.stops)], r.stops[(int(whole)+1)%len(r.stops)]
	mixed := color{set: true}
	for shift := 0; shift < 24; shift += 8 {
		low, high := float64(from>>shift&0xff), float64(to>>shift&0xff)
		mixed.rgb |= uint32(math.Round(low+(high-low)*fraction)) << shift
	}
	return mixed
}
