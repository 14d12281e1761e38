package compiler

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// artifact is a map of definitions while envelopes are applied to it. Each
// change takes constant time, however many definitions there are.
type artifact struct {
	kind, path string
	// definer is the source whose envelope defined the artifact.
	definer int
	// identityKey is the built-in field that must repeat a definition's key, or "".
	identityKey string
	// keyFields are the fields from which its definitions took their keys, if all took them from the same.
	keyFields []string

	// root keeps a removed member, without a value, until compacted is called.
	root        *jsondoc.Value
	index       map[string]int
	introducers map[string]int
}

func (a *artifact) get(key string) *jsondoc.Value {
	if i, ok := a.index[key]; ok {
		return a.root.Members[i].Value
	}
	return nil
}

func (a *artifact) set(key string, body *jsondoc.Value, packageIndex int) {
	if i, ok := a.index[key]; ok {
		a.root.Members[i].Value = body
		return
	}
	a.index[key], a.introducers[key] = len(a.root.Members), packageIndex
	a.root.Members = append(a.root.Members, jsondoc.Member{Key: key, Value: body})
}

func (a *artifact) remove(key string) {
	if i, ok := a.index[key]; ok {
		a.root.Members[i].Value = nil
		delete(a.index, key)
	}
}

// empty removes every definition, making room for about size others.
func (a *artifact) empty(size int) {
	a.root = &jsondoc.Value{Kind: jsondoc.Object, Members: make([]jsondoc.Member, 0, size)}
	a.index, a.introducers = make(map[string]int, size), make(map[string]int, size)
}

// compacted drops the removed members and returns the map.
func (a *artifact) compacted() *jsondoc.Value {
	if len(a.root.Members) > len(a.index) {
		a.root.Members = slices.DeleteFunc(a.root.Members, func(m jsondoc.Member) bool { return m.Value == nil })
		for i, member := range a.root.Members {
			a.index[member.Key] = i
		}
	}
	return a.root
}
