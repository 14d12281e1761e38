package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sort"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/search"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

const (
	defaultSetting  = "default"
	defaultPageSize = 100
)

// parameter returns nil for one that is absent or empty.
func parameter(request *http.Request, name string) *string {
	if value := request.URL.Query().Get(name); value != "" {
		return &value
	}
	return nil
}

func worldOf(request *http.Request) model.World {
	return access.From(request.Context()).World(cmp.Or(request.URL.Query().Get("configName"), defaultSetting), parameter(request, "channel"))
}

func preferenceOf(request *http.Request) (locale.Preference, error) {
	written := parameter(request, "locale")
	if written == nil {
		return locale.ParseAcceptLanguage(request.Header.Get("Accept-Language")), nil
	}
	tag, err := locale.Parse(*written)
	return locale.Prefer(tag), err
}

type settingList struct {
	Items []setting `json:"items"`
}

type setting struct {
	SettingID       string        `json:"settingId"`
	DisplayName     string        `json:"displayName"`
	Description     string        `json:"description"`
	Launch          *model.Launch `json:"launch"`
	CurrentRevision string        `json:"currentRevision"`
}

func (r *routes) settings(request *http.Request) (settingList, error) {
	ctx, list := request.Context(), settingList{Items: []setting{}}
	preference, err := preferenceOf(request)
	if err != nil {
		return list, err
	}
	channel := parameter(request, "channel")
	for _, release := range r.publishing.Readable(ctx) {
		if release.Launch == nil || release.World != access.From(ctx).World(release.Setting, channel) {
			continue
		}
		var translator translation.Translator
		if !preference.IsZero() {
			snapshot, err := r.publishing.Snapshot(ctx, release.Revision)
			if err != nil {
				return list, err
			}
			translator = translation.Of(snapshot).Translator(preference, release.SourceLocale)
		}
		list.Items = append(list.Items, setting{
			release.Setting, translator.Text(release.DisplayName), translator.Text(release.Description), release.Launch, release.Revision.Hash,
		})
	}
	return list, nil
}

// reading is a revision in the reader's language.
type reading struct {
	snapshot   *content.Snapshot
	translator translation.Translator
}

func (r *routes) open(request *http.Request) (reading, error) {
	preference, err := preferenceOf(request)
	if err != nil {
		return reading{}, err
	}
	revision, err := r.findRevision(request)
	if err != nil {
		return reading{}, err
	}
	snapshot, err := r.publishing.Snapshot(request.Context(), revision)
	if err != nil {
		return reading{}, err
	}
	return reading{snapshot, translation.Of(snapshot).Translator(preference, revision.SourceLocale)}, nil
}

func (r *routes) findRevision(request *http.Request) (*model.Revision, error) {
	world := worldOf(request)
	if hash := parameter(request, "revision"); hash != nil {
		revision, err := r.publishing.Revision(request.Context(), world, *hash)
		if revision == nil && err == nil {
			err = server.NotFound("setting %.128q has no revision %.64q; configName names the setting", world.Setting, *hash)
		}
		return revision, err
	}
	release := r.publishing.Current(request.Context(), world)
	if release == nil {
		return nil, server.NotFound("%s", notReleased(world))
	}
	return release.Revision, nil
}

func notReleased(world model.World) string {
	return fmt.Sprintf("setting %.128q has no release on channel %.128q; configName names the setting", world.Setting, world.Channel)
}

type definitionPage struct {
	Kind       string  `json:"kind"`
	Revision   string  `json:"revision"`
	Items      []entry `json:"items"`
	Returned   int     `json:"returned"`
	NextCursor *string `json:"nextCursor"`
}

type entry struct {
	DefinitionID string          `json:"definitionId"`
	Definition   json.RawMessage `json:"definition"`
}

// newEntry writes a definition's body, and charges the answer for it.
func newEntry(ctx context.Context, key string, body *jsondoc.Value) (entry, error) {
	counter := budget.From(ctx)
	if !counter.AwaitTurn() {
		return entry{}, counter.Err()
	}
	text := jsondoc.Compact.Append(nil, body)
	counter.Charge(budget.Bytes, len(text))
	return entry{key, text}, counter.Err()
}

func (r *routes) pageSize(request *http.Request) (int, error) {
	written := parameter(request, "limit")
	if written == nil {
		return min(defaultPageSize, r.limits.PageSize), nil
	}
	size, err := strconv.Atoi(*written)
	switch {
	case err != nil || size < 1:
		return 0, model.Errorf(model.BadUserInput, "limit must be a whole number from 1 to %d", r.limits.PageSize)
	case size > r.limits.PageSize:
		return 0, model.OverLimit("the page's size", int64(r.limits.PageSize), model.MaxPageSize)
	}
	return size, nil
}

func (r *routes) definitions(request *http.Request) (page definitionPage, err error) {
	size, err := r.pageSize(request)
	if err != nil {
		return page, err
	}
	read, err := r.open(request)
	if err != nil {
		return page, err
	}
	page = definitionPage{Kind: strings.ToLower(request.PathValue("kind")), Revision: read.snapshot.Manifest.Revision, Items: []entry{}}
	found, work := search.Find(read.snapshot, search.Filter{Kind: &page.Kind, Tag: parameter(request, "tag")}, read.translator)
	budget.From(request.Context()).Charge(budget.Work, work)
	if after := parameter(request, "after"); after != nil {
		found = found[sort.Search(len(found), func(i int) bool { return jsondoc.CompareOrdinal(found[i].Key, *after) > 0 }):]
	}
	if len(found) > size {
		found, page.NextCursor = found[:size], &found[size-1].Key
	}
	for _, definition := range found {
		item, err := newEntry(request.Context(), definition.Key, read.translator.Body(read.snapshot, definition))
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, item)
	}
	page.Returned = len(page.Items)
	return page, nil
}

type oneDefinition struct {
	Kind     string `json:"kind"`
	Revision string `json:"revision"`
	entry
}

func (r *routes) definition(request *http.Request) (oneDefinition, error) {
	read, err := r.open(request)
	if err != nil {
		return oneDefinition{}, err
	}
	kind, key := request.PathValue("kind"), request.PathValue("id")
	found := read.snapshot.Definition(kind, key)
	if found == nil {
		return oneDefinition{}, server.NotFound("the revision has no definition %.128q of kind %.128q", key, kind)
	}
	item, err := newEntry(request.Context(), key, read.translator.Body(read.snapshot, found))
	return oneDefinition{found.Kind, read.snapshot.Manifest.Revision, item}, err
}

type revisionList struct {
	CurrentRevision string            `json:"currentRevision"`
	Revisions       []json.RawMessage `json:"revisions"`
}

func (r *routes) revisions(request *http.Request) (revisionList, error) {
	world := worldOf(request)
	release := r.publishing.Current(request.Context(), world)
	if release == nil {
		return revisionList{}, model.Errorf(model.Unavailable, "%s", notReleased(world))
	}
	list, size := revisionList{CurrentRevision: release.Revision.Hash}, 0
	err := r.publishing.EachManifest(request.Context(), func(manifest []byte) error {
		list.Revisions, size = append(list.Revisions, manifest), size+len(manifest)
		if int64(size) > r.limits.ResponseBytes {
			return model.OverLimit("the response, in bytes,", r.limits.ResponseBytes, model.MaxResponseBytes)
		}
		return nil
	})
	return list, err
}

func (r *routes) revision(request *http.Request) (json.RawMessage, error) {
	hash := request.PathValue("revision")
	manifest, err := r.publishing.Manifest(request.Context(), hash)
	if manifest == nil && err == nil {
		err = server.NotFound("there is no revision %.64q", hash)
	}
	return manifest, err
}
