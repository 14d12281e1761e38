package compiler

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// maxPathDepth bounds the folders that one uploaded path can bring into being.
const maxPathDepth = 32

// File is a file whose hash and size are known without reading it.
type File struct {
	model.SourceFile
	Open func() (io.ReadCloser, error)
}

// FileOf returns bytes in memory as a File.
func FileOf(name string, data []byte) File {
	return File{
		model.SourceFile{Path: name, SHA256: jsondoc.HashBytes(data), Bytes: int64(len(data))},
		func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil },
	}
}

// NewFiles is NewFileList for bytes in memory, by path.
func NewFiles(files map[string][]byte) (fs.FS, error) {
	list := make([]File, 0, len(files))
	for name, data := range files {
		list = append(list, FileOf(name, data))
	}
	return NewFileList(list)
}

// NewFileList returns uploaded files as a file system. A path that is absolute,
// has a "." or ".." segment, or clashes with another is BAD_USER_INPUT.
func NewFileList(files []File) (fs.FS, error) {
	nodes := memoryFS{".": {name: ".", isDir: true}}
	for _, file := range slices.SortedFunc(slices.Values(files), func(a, b File) int { return strings.Compare(a.Path, b.Path) }) {
		name, err := safePath(file.Path)
		if err != nil {
			return nil, model.Errorf(model.BadUserInput, "the path %.200q is refused: %v", file.Path, err)
		}
		if strings.Count(name, "/") > maxPathDepth {
			return nil, model.Errorf(model.BadUserInput, "the path %.200q is more than %d folders deep", file.Path, maxPathDepth)
		}
		if !nodes.add(CleanPath(name), &memoryNode{file: file}) {
			return nil, model.Errorf(model.BadUserInput, "the path %.200q is given twice, or as both a file and a folder", file.Path)
		}
	}
	return nodes, nil
}

// CleanPath returns the path that an uploaded file has in the file system of NewFileList.
func CleanPath(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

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
	if node.isDir {
		return memoryFile{io.NopCloser(strings.NewReader("")), node}, nil
	}
	reader, err := node.file.Open()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return memoryFile{reader, node}, nil
}

// Stat does not open the file.
func (m memoryFS) Stat(name string) (fs.FileInfo, error) {
	if m[name] == nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return m[name], nil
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
	file    File
	entries []fs.DirEntry
}

func (n *memoryNode) Name() string       { return n.name }
func (n *memoryNode) Size() int64        { return n.file.Bytes }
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
	io.ReadCloser
	node *memoryNode
}

func (f memoryFile) Stat() (fs.FileInfo, error) { return f.node, nil }
