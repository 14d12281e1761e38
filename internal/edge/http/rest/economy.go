package rest

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/history"
	"github.com/lorekeep/lorekeep/model"
)

// csvFile is one of the economy's downloads.
type csvFile struct {
	write func(*history.Service, context.Context, io.Writer, history.Export) error
	// filters are its query parameters, besides channel, from and until.
	filters []string
}

var csvFiles = map[string]csvFile{
	"trades.csv": {(*history.Service).WriteTrades, []string{"player", "shop", "item", "revision"}},
	"ledger.csv": {(*history.Service).WriteLedger, []string{"player", "kind"}},
	"flows.csv":  {(*history.Service).WriteFlows, []string{"currency"}},
}

// download streams a CSV file of a world's economy.
func (r *routes) download(w http.ResponseWriter, request *http.Request) {
	w.Header().Set("Allow", "GET, HEAD")
	out := &csvResponse{ResponseWriter: w, name: request.PathValue("setting") + "-" + request.PathValue("file")}
	err := r.writeCSV(out, request)
	switch {
	case err == nil:
	case !out.started:
		r.refuse(w, request, err)
	default:
		if request.Context().Err() == nil {
			r.log.WarnContext(request.Context(), "a download failed", "path", request.URL.Path, "error", err)
		}
		// This breaks the connection, so that the client does not take a part of the file for the whole.
		panic(http.ErrAbortHandler)
	}
}

func (r *routes) writeCSV(out io.Writer, request *http.Request) error {
	admitted, err := r.admit(request)
	if err != nil {
		return err
	}
	ctx := admitted.Context()
	file, known := csvFiles[request.PathValue("file")]
	if !known {
		return server.NotFound("there is no such file; the files are trades.csv, ledger.csv and flows.csv")
	}
	export, err := readExport(request.PathValue("setting"), request.URL.Query(), file.filters)
	if err := cmp.Or(err, access.From(ctx).CheckWorld(export.World)); err != nil {
		return err
	}
	if r.publishing.Current(ctx, export.World) == nil {
		return server.NotFound("setting %.128q has no release on channel %.128q", export.World.Setting, export.World.Channel)
	}
	return file.write(r.history, ctx, out, export)
}

func readExport(setting string, query url.Values, filters []string) (e history.Export, err error) {
	known := append([]string{"channel", "from", "until"}, filters...)
	for name := range query {
		if !slices.Contains(known, name) {
			return e, model.Errorf(model.BadUserInput, "this file has no filter %.40q; it has %s", name, strings.Join(known, ", "))
		}
	}
	optional := func(name string) *string {
		if value := query.Get(name); value != "" {
			return &value
		}
		return nil
	}
	e.World, e.Currency = model.World{Setting: setting, Channel: cmp.Or(query.Get("channel"), model.LiveChannel)}, optional("currency")
	e.Filter = model.TradeFilter{Player: optional("player"), Shop: optional("shop"), Item: optional("item"), Revision: optional("revision")}
	switch kind := model.AssetKind(strings.ToUpper(query.Get("kind"))); kind {
	case "":
	case model.AssetWallet, model.AssetItem, model.AssetFact, model.AssetBag:
		e.Kind = &kind
	default:
		return e, model.Errorf(model.BadUserInput, "kind is %.40q; write wallet, item, fact or bag", query.Get("kind"))
	}
	if e.Filter.From, err = readTime(query, "from"); err != nil {
		return e, err
	}
	e.Filter.Until, err = readTime(query, "until")
	return e, err
}

// readTime reads an instant, or a date as its first instant in UTC. It returns nil for a parameter that was not given.
func readTime(query url.Values, name string) (*time.Time, error) {
	written := query.Get(name)
	if written == "" {
		return nil, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.Parse(layout, written); err == nil {
			return &at, nil
		}
	}
	return nil, model.Errorf(model.BadUserInput, "%s is %.40q; write a date such as 2030-01-31, or a time such as 2030-01-31T18:00:00Z",
		name, written)
}

// csvResponse sets the headers of a download with its first bytes, so that an earlier error can still be answered as one.
type csvResponse struct {
	http.ResponseWriter
	name    string
	started bool
}

func (c *csvResponse) Write(data []byte) (int, error) {
	if !c.started {
		c.started = true
		c.Header().Set("Content-Type", "text/csv; charset=utf-8")
		c.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": c.name}))
		c.Header().Set("X-Content-Type-Options", "nosniff")
		c.Header().Set("Cache-Control", "no-store")
	}
	return c.ResponseWriter.Write(data)
}
