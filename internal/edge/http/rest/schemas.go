package rest

import (
	"net/http"

	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/access"
)

// SchemaRoute is the pattern of the editors' schemas for a setting's own kinds. They tell of its content, so they are read as content is.
const SchemaRoute = editorschema.Route + "{setting}/{file...}"

func (r *routes) editorSchema(request *http.Request) (*jsondoc.Value, error) {
	ctx, name := request.Context(), request.PathValue("file")
	world := access.From(ctx).World(request.PathValue("setting"), nil)
	release := r.publishing.Current(ctx, world)
	if release == nil {
		return nil, server.NotFound("setting %.128q has no release on channel %.128q", world.Setting, world.Channel)
	}
	snapshot, err := r.publishing.Snapshot(ctx, release.Revision)
	if err != nil {
		return nil, err
	}
	if name == "" {
		list := jsondoc.NewArray()
		for _, file := range editorschema.SettingFiles(snapshot) {
			list.Items = append(list.Items, jsondoc.NewString(file))
		}
		return list, nil
	}
	schema := editorschema.SettingFile(snapshot, name)
	if schema == nil {
		return nil, server.NotFound("there is no such schema; %s%s/ lists them", editorschema.Route, world.Setting)
	}
	return schema, nil
}
