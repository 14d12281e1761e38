package content

import (
	"errors"
	"fmt"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const encodingVersion = 1

var errOriginsMismatch = errors.New("the origins do not belong to the bundle")

// header is what origins refer to.
type header struct {
	Version  int       `json:"version"`
	Packages []Package `json:"packages"`
	Sources  []Source  `json:"sources"`
}

func (h header) check() error {
	if h.Version != encodingVersion {
		return fmt.Errorf("the origins have version %d; this program reads version %d", h.Version, encodingVersion)
	}
	for _, source := range h.Sources {
		if source.PackageIndex < 0 || source.PackageIndex >= len(h.Packages) {
			return errOriginsMismatch
		}
	}
	return nil
}

// origins says where the contents of artifacts came from, in stored order.
type origins struct {
	// Values holds the source of every value, parents first.
	Values runLengths `json:"values"`
	// Definitions holds the package that brought in each definition.
	Definitions runLengths `json:"definitions"`
}

// assign gives each value of a parsed artifact its source, and sets the artifact's Introducers.
// It removes what it uses from o, and reports whether all of that was there and valid.
func (o *origins) assign(artifact *Artifact, h header) bool {
	fits := true
	take := func(from *runLengths, bound int) int {
		n, ok := from.next(bound)
		fits = fits && ok
		return n
	}
	eachValue(artifact.Map, func(v *jsondoc.Value) { v.Source = int32(take(&o.Values, len(h.Sources))) })
	artifact.Introducers = make(map[string]int, len(artifact.Map.Members))
	for _, member := range artifact.Map.Members {
		artifact.Introducers[member.Key] = take(&o.Definitions, len(h.Packages))
	}
	return fits
}

func (o *origins) isEmpty() bool { return len(o.Values)+len(o.Definitions) == 0 }

// runLengths is a list of numbers, as pairs of a number and how often it repeats.
type runLengths [][2]int

func (r *runLengths) add(n, times int) {
	if last := len(*r) - 1; last >= 0 && (*r)[last][0] == n {
		(*r)[last][1] += times
		return
	}
	*r = append(*r, [2]int{n, times})
}

// next takes the first number, and reports whether there was one below bound.
func (r *runLengths) next(bound int) (int, bool) {
	if len(*r) == 0 {
		return 0, false
	}
	n := (*r)[0][0]
	(*r)[0][1]--
	if (*r)[0][1] <= 0 {
		*r = (*r)[1:]
	}
	return n, n >= 0 && n < bound
}

func (r runLengths) length() (n int) {
	for _, run := range r {
		n += run[1]
	}
	return n
}
