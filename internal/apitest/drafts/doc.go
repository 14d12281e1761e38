// Package drafts tests editing content through the API, and bringing the edits back into folders.
package drafts
