package app

import (
	"encoding/json"
	"net/http"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"
)

// serveEditorSchema answers even on a private server: editors send no
// credential, and the schemas say nothing of the installation.
func serveEditorSchema(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	body := editorschema.File(name)
	if name == "" {
		// A list of strings always marshals.
		body, _ = json.Marshal(editorschema.Files())
	}
	if body == nil {
		http.Error(w, "there is no such schema; "+editorschema.Route+" lists them", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "public, max-age=300")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	_, _ = w.Write(body)
}
