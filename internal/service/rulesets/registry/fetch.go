package registry

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/registryindex"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/model"
)

const (
	indexTimeout = 20 * time.Second
	// indexLife is how long a store page may show an index. An installation always fetches it anew.
	indexLife = time.Minute
)

type indexCache struct {
	latest   atomic.Pointer[fetchedIndex]
	fetching singleflight.Group
}

type fetchedIndex struct {
	index *registryindex.Index
	at    time.Time
}

// Index returns the registry's index, at most a minute old.
func (s *Service) Index(ctx context.Context) (*registryindex.Index, error) {
	if latest := s.index.latest.Load(); latest != nil && s.now().Sub(latest.at) < indexLife {
		return latest.index, nil
	}
	// Callers share this fetch, so it goes on even if the first caller cancels.
	shared := s.index.fetching.DoChan("", func() (any, error) { return s.fetchIndex(context.WithoutCancel(ctx)) })
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case result := <-shared:
		if result.Err != nil {
			return nil, model.Errorf(model.Unavailable, "%v", result.Err)
		}
		return result.Val.(*registryindex.Index), nil
	}
}

// fetchIndex fails only with a refusal.
func (s *Service) fetchIndex(ctx context.Context) (*registryindex.Index, error) {
	if !s.Configured() {
		return nil, NotConfigured()
	}
	data, err := s.get(ctx, s.config.URL, outbound.Bounds{Timeout: min(indexTimeout, s.config.Timeout), MaxBytes: registryindex.MaxBytes})
	if err != nil {
		return nil, model.Refusef(CodeUnavailable, "the catalog's index could not be fetched: %v", err)
	}
	index, err := registryindex.Parse(data)
	if err != nil {
		return nil, model.Refusef(CodeUnavailable, "what --catalog-url names is not a catalog's index: %v", err)
	}
	s.index.latest.Store(&fetchedIndex{index, s.now()})
	return index, nil
}

func (s *Service) get(ctx context.Context, url string, bounds outbound.Bounds) ([]byte, error) {
	response, err := s.client.Get(ctx, url, bounds)
	if err != nil {
		return nil, err
	}
	if !response.OK() {
		return nil, fmt.Errorf("the server answered with status %d", response.Status)
	}
	return response.Body, nil
}

// fetchFile returns the very file that the index lists, or a refusal.
func (s *Service) fetchFile(ctx context.Context, file registryindex.Download, progress *Download) ([]byte, error) {
	data, err := s.get(ctx, file.URL, outbound.Bounds{Timeout: s.config.Timeout, MaxBytes: int64(file.Bytes), Received: &progress.received})
	switch {
	case errors.Is(err, outbound.ErrTooLarge):
		err = fmt.Errorf("it has more than the %d bytes that the catalog lists", file.Bytes)
	case errors.Is(err, outbound.ErrTimeout), errors.Is(err, context.DeadlineExceeded):
		return nil, model.Refusef(CodeUnavailable, "%s did not arrive within %s; raise that with --catalog-timeout",
			file.FileName, s.config.Timeout)
	case err != nil:
		return nil, model.Refusef(CodeUnavailable, "%s could not be fetched: %v", file.FileName, err)
	default:
		err = file.Verify(data)
	}
	if err != nil {
		return nil, model.Refusef(CodeFileMismatch, "%s is not the file that the catalog lists: %v", file.FileName, err)
	}
	return data, nil
}

// Download is the progress of an installation or a retry on this server.
type Download struct {
	Package model.PackageRef
	// TotalBytes counts the package file and the packs that are to be fetched.
	TotalBytes int64

	received atomic.Int64
}

// ReceivedBytes counts what has arrived so far.
func (d *Download) ReceivedBytes() int64 { return min(d.received.Load(), d.TotalBytes) }

// Download returns what this server is fetching, or nil.
func (s *Service) Download() *Download { return s.download.Load() }

// track shows a download until the work that began it ends.
func (s *Service) track(entry *registryindex.Entry, totalBytes int) *Download {
	download := &Download{Package: packageOf(entry), TotalBytes: int64(totalBytes)}
	s.download.Store(download)
	return download
}

func packageOf(entry *registryindex.Entry) model.PackageRef {
	return model.PackageRef{Key: entry.Manifest.Key, Version: entry.Manifest.Version}
}
