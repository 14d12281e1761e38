package publishing

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/model"
)

// CodeFilesMissing refuses a publication that needs files whose bytes the server lacks.
const CodeFilesMissing = "FILES_MISSING"

// Upload is the files of a publication: some with their bytes, and some named by the hash of a blob.
type Upload struct {
	Given []compiler.File
	// Named needs no sizes. A file that the compiler does not need may be listed without a blob, or without a hash.
	Named []model.SourceFile
}

// Compilation is the result of compiling an Upload.
type Compilation struct {
	compiler.Result
	// Files is the upload as a file system.
	Files fs.FS
	// Missing lists the files that the compiler needs and the setting lacks.
	Missing []model.SourceFile
}

// PublishUpload is Publish with an Upload in place of Publication.Files. It refuses as CompileUpload does.
func (s *Service) PublishUpload(ctx context.Context, upload Upload, publication Publication) (Outcome, error) {
	if publication.DryRun {
		ctx = access.ForReading(ctx)
	} else if !access.From(ctx).Has(model.RoleAuthor) {
		return Outcome{}, model.Errorf(model.Forbidden, "publishing needs a key with the role AUTHOR; this key may only make a dry run")
	}
	// A named file that has been pruned meanwhile is reported as missing by the next attempt.
	return retryIfPruned(func() (Outcome, error) { return s.publishUpload(ctx, upload, publication) })
}

func (s *Service) publishUpload(ctx context.Context, upload Upload, publication Publication) (Outcome, error) {
	compiled, err := s.CompileUpload(ctx, upload, publication.Roots, publication.Setting)
	if err != nil {
		return Outcome{Setting: compiled.Setting, Diagnostics: compiled.Diagnostics, Missing: compiled.Missing}, err
	}
	publication.Files = compiled.Files
	return s.PublishCompiled(ctx, compiled.Result, publication)
}

// CompileUpload compiles and stores nothing. The setting may be empty if the packages have only one. It refuses
// with CodeCompileFailed, CodeFilesMissing or CodeInvalidInput. The same upload twice in a row is compiled once.
func (s *Service) CompileUpload(ctx context.Context, upload Upload, roots []string, setting string) (Compilation, error) {
	files, err := s.openUpload(ctx, upload, setting)
	if err != nil {
		return Compilation{}, err
	}
	options := compiler.Options{Roots: roots, Setting: setting, Limits: s.config.Limits}
	if setting == "" || len(files.absent) > 0 {
		found, needed := compiler.FindNeeded(files.FS, options)
		if setting == "" && found != "" {
			return s.CompileUpload(ctx, upload, roots, found)
		}
		files.need(needed)
	}
	result := compiler.Result{Setting: setting}
	if len(files.missing) == 0 && files.failure == nil {
		result, err = s.compile(ctx, files.FS, options, upload.fingerprint(roots))
	}
	switch {
	case files.failure != nil:
		return Compilation{}, files.failure
	case len(files.missing) > 0:
		missing := slices.DeleteFunc(slices.Clone(upload.Named), func(file model.SourceFile) bool { return !files.missing[file.Path] })
		return Compilation{Result: compiler.Result{Setting: setting}, Missing: missing}, model.Refusef(CodeFilesMissing,
			"the server lacks %d of the files that it needs; upload those in missingFiles, and ask again", len(missing)).At("storedFiles")
	}
	return Compilation{Result: result, Files: files.FS}, err
}

// fingerprint is the same for two uploads only if they have the same files and roots.
func (u Upload) fingerprint(roots []string) string {
	all := model.Sources{Roots: roots, Files: slices.Clone(u.Named)}
	for _, file := range u.Given {
		all.Files = append(all.Files, model.SourceFile{Path: file.Path, SHA256: file.SHA256})
	}
	slices.SortFunc(all.Files, func(a, b model.SourceFile) int { return cmp.Compare(a.Path, b.Path) })
	// Strings and numbers always marshal.
	text, _ := json.Marshal(all)
	return jsondoc.HashBytes(text)
}

// uploadFiles is an Upload as a file system. It notes why a file could not be read, since that is no fault of the packages.
type uploadFiles struct {
	FS fs.FS
	// absent holds the paths of the named files that have no blob, by their path in FS.
	absent map[string]string
	// missing holds the paths of the files that were needed, and have no blob or a damaged one.
	missing map[string]bool
	failure error
}

func (s *Service) openUpload(ctx context.Context, upload Upload, setting string) (*uploadFiles, error) {
	sizes, err := s.sizesOf(ctx, upload.Named, setting)
	if err != nil {
		return nil, err
	}
	u := &uploadFiles{absent: map[string]string{}, missing: map[string]bool{}}
	all := slices.Clone(upload.Given)
	for _, file := range s.StoredFiles(ctx, setting, upload.Named) {
		size, stored := sizes[file.SHA256]
		open := file.Open
		if !stored {
			u.absent[compiler.CleanPath(file.Path)] = file.Path
			open = func() (io.ReadCloser, error) { return nil, blobs.ErrNotFound }
		}
		note := func(err error) { u.note(file.Path, err) }
		file.Bytes, file.Open = size, func() (io.ReadCloser, error) {
			reader, err := open()
			note(err)
			return notingReader{reader, note}, err
		}
		all = append(all, file)
	}
	u.FS, err = compiler.NewFileList(all)
	if err != nil {
		return nil, model.Refusef(model.CodeInvalidInput, "%v", err).At("files")
	}
	return u, nil
}

// sizesOf finds no blob until the setting is known.
func (s *Service) sizesOf(ctx context.Context, named []model.SourceFile, setting string) (map[string]int64, error) {
	isMalformed := func(file model.SourceFile) bool { return file.SHA256 != "" && !model.IsSHA256(file.SHA256) }
	if i := slices.IndexFunc(named, isMalformed); i >= 0 {
		return nil, model.Refusef(model.CodeInvalidInput, "the sha256 of %.200q must be 64 hexadecimal digits in lower case",
			named[i].Path).At("storedFiles")
	}
	if !model.IsIdentifier(setting) {
		return nil, nil
	}
	if err := access.From(ctx).CheckWorld(model.World{Setting: setting}); err != nil {
		return nil, err
	}
	return s.blobs.Sizes(ctx, setting, model.Sources{Files: named}.Hashes())
}

func (u *uploadFiles) need(paths []string) {
	for _, path := range paths {
		if written, isAbsent := u.absent[path]; isAbsent {
			u.missing[written] = true
		}
	}
}

func (u *uploadFiles) note(path string, err error) {
	switch {
	case errors.Is(err, blobs.ErrNotFound), errors.Is(err, blobs.ErrDamaged):
		u.missing[path] = true
	case err != nil && !errors.Is(err, io.EOF):
		u.failure = err
	}
}

type notingReader struct {
	io.ReadCloser
	note func(error)
}

func (r notingReader) Read(into []byte) (int, error) {
	n, err := r.ReadCloser.Read(into)
	r.note(err)
	return n, err
}
