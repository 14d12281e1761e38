package blobapi

import (
	"archive/zip"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// SourcesRoute is the pattern that SourcesHandler expects to be mounted on. The file is a channel's name and ".zip".
const SourcesRoute = "GET /sources/{setting}/{file}"

// SourcesHandler returns a channel's sources as a zip file, with the lock file of a folder that has pulled them.
func SourcesHandler(edge *server.Server, content *publishing.Service) http.Handler {
	return edge.Plain(func(w http.ResponseWriter, r *http.Request) error {
		channel, isZip := strings.CutSuffix(r.PathValue("file"), ".zip")
		world := model.World{Setting: r.PathValue("setting"), Channel: channel}
		if err := checkCaller(r, world.Setting); err != nil {
			return err
		}
		if !isZip || !model.IsIdentifier(world.Setting) || !model.IsIdentifier(channel) {
			return model.Errorf(model.BadUserInput, "the address must be /sources/{setting}/{channel}.zip")
		}
		var sources model.Sources
		release, err := content.Latest(r.Context(), world)
		if err == nil {
			sources, err = content.Sources(r.Context(), world.Setting, release.SourcesHash)
		}
		if model.IsRefusal(err) {
			return server.WithStatus(http.StatusNotFound, model.Errorf(model.BadUserInput, "%v", err))
		} else if err != nil {
			return err
		}
		var lock edit.Lock
		lock.SetRelease(world.Setting, channel, int(release.Sequence))
		files := append(content.StoredFiles(r.Context(), world.Setting, sources.Files), compiler.FileOf(edit.LockName, lock.Encode()))

		header := w.Header()
		header.Set("Content-Type", "application/zip")
		header.Set("Content-Disposition", `attachment; filename="`+world.Setting+"-"+channel+`.zip"`)
		header.Set("Cache-Control", "private, no-store")
		if err := writeZip(w, files, release.ReleasedAt); err != nil {
			// The answer has begun. Breaking it off keeps the client from taking a part for the whole.
			panic(http.ErrAbortHandler)
		}
		return nil
	})
}

func writeZip(w io.Writer, files []compiler.File, modified time.Time) error {
	archive := zip.NewWriter(w)
	for _, file := range files {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: modified})
		if err != nil {
			return err
		}
		reader, err := file.Open()
		if err != nil {
			return err
		}
		_, err = io.Copy(entry, reader)
		reader.Close()
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
