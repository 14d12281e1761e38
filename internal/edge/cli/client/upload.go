package client

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"sync"

	"github.com/Khan/genqlient/graphql"
	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// largeBytes is the size from which a body takes one of the server's few places for large uploads, by default.
	largeBytes = 1 << 20
	// parallelUploads hides the round trips of many small files.
	parallelUploads = 8
)

// Upload sends files of a folder as a setting's blobs. If there is much to send, it shows a progress bar on out.
// The files that have arrived stay on the server even if it fails.
func (c *Client) Upload(ctx context.Context, setting string, folder fs.FS, files []model.SourceFile, out io.Writer) error {
	sent := &sentBytes{bar: cli.NewProgressBar(out), label: "Uploading " + cli.Count(len(files), "file")}
	for _, file := range files {
		sent.total += file.Bytes
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelUploads)
	var oneLarge sync.Mutex
	for _, file := range files {
		group.Go(func() error {
			if file.Bytes > largeBytes {
				oneLarge.Lock()
				defer oneLarge.Unlock()
			}
			if err := c.putBlob(ctx, setting, folder, file, sent); err != nil {
				return fmt.Errorf("upload %s: %w", cli.Printable(file.Path), err)
			}
			return nil
		})
	}
	err := group.Wait()
	sent.finish(err == nil)
	return err
}

func (c *Client) putBlob(ctx context.Context, setting string, folder fs.FS, file model.SourceFile, sent io.Writer) error {
	opened, err := folder.Open(file.Path)
	if err != nil {
		return err
	}
	defer opened.Close()
	// If the file has changed since it was hashed, the server says so.
	info, err := opened.Stat()
	if err != nil {
		return err
	}
	request, err := c.request(ctx, http.MethodPut, io.TeeReader(opened, sent), info.Size(), "blobs", setting, file.SHA256)
	if err != nil {
		return err
	}
	return send(request, &graphql.Response{})
}

// sentBytes draws the progress of the bytes that are written to it.
type sentBytes struct {
	mu          sync.Mutex
	bar         *cli.ProgressBar
	label       string
	done, total int64
}

func (s *sentBytes) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done += int64(len(data))
	if s.total > largeBytes {
		s.bar.Draw(s.label, s.done, s.total)
	}
	return len(data), nil
}

func (s *sentBytes) finish(succeeded bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bar.Finish(succeeded)
	// The HTTP client may still be reading a body that the server has refused.
	s.total = 0
}
