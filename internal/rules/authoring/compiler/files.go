package compiler

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// maxPathDepth bounds the folders that one uploaded path can bring into being.
const maxPathDepth = 32

// NewFiles returns uploaded files as a file system. A path that is absolute,
// has a "." or ".." segment, or clashes with another is BAD_USER_INPUT.
func NewFiles(files map[string][]byte) (fs.FS, error) {
	nodes := memoryFS{".": {name: ".", isDir: true}}
	for _, written := range slices.Sorted(maps.Keys(files)) {
		name, err := safePath(written)
		if err != nil {
			return nil, model.Errorf(model.BadUserInput, "the path %.200q is refused: %v", written, err)
		}
		if strings.Count(name, "/") > maxPathDepth {
			return nil, model.Errorf(model.BadUserInput, "the path %.200q is more than %d folders deep", written, maxPathDepth)
		}
		if !nodes.add(path.Clean(name), &memoryNode{data: files[written]}) {
			return nil, model.Errorf(model.BadUserInput, "the path %.200q is given twice, or as both a file and a folder", written)
		}
	}
	return nodes, nil
}

// memoryFS lists a folder in time proportional to its size, which fstest.MapFS does not.
type memoryFS map[string]*memoryNode

func (m memoryFS) add(name string, node *memoryNode) bool {
	dir := path.Dir(name)
	if m[name] != nil || m[dir] == nil && !m.add(dir, &memoryNode{isDir: true}) || !m[dir].isDir {
		return false
	}
	node.name, m[name] = path.Base(name), node
	m[dir].entries = append(m[dir].entries, fs.FileInfoToDirEntry(node))
	return true
}

func (m memoryFS) Open(name string) (fs.File, error) {
	node := m[name]
	if node == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return memoryFile{bytes.NewReader(node.data), node}, nil
}

func (m memoryFS) ReadDir(name string) ([]fs.DirEntry, error) {
	node := m[name]
	if node == nil || !node.isDir {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrNotExist}
	}
	byName := func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }
	return slices.SortedFunc(slices.Values(node.entries), byName), nil
}

type memoryNode struct {
	name    string
	isDir   bool
	data    []byte
	entries []fs.DirEntry
}

func (n *memoryNode) Name() string       { return n.name }
func (n *memoryNode) Size() int64        { return int64(len(n.data)) }
func (n *memoryNode) ModTime() time.Time { return time.Time{} }
func (n *memoryNode) IsDir() bool        { return n.isDir }
func (n *memoryNode) Sys() any           { return nil }

func (n *memoryNode) Mode() fs.FileMode {
	if n.isDir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type memoryFile struct {
	*bytes.Reader
	node *memoryNode
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f memoryFile) Close() error               { return nil }
