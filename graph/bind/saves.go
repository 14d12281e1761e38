package bind

import (
	"github.com/lorekeep/lorekeep/model"
)

// Pages of what players keep.
type (
	RunConnection             = Connection[*model.Run]
	RunEdge                   = Edge[*model.Run]
	SheetConnection           = Connection[*model.Sheet]
	SheetEdge                 = Edge[*model.Sheet]
	SheetCheckpointConnection = Connection[*model.Checkpoint]
	SheetCheckpointEdge       = Edge[*model.Checkpoint]
)
