package model

// PrunedRevision is a revision that pruning deletes.
type PrunedRevision struct {
	Setting string
	Hash    string
	Bytes   int64
}
