package bind

import (
	"github.com/lorekeep/lorekeep/internal/rules/economy/markets"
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
	BagItemConnection         = Connection[*markets.Items]
	BagItemEdge               = Edge[*markets.Items]
	MarketWareConnection      = Connection[*markets.Ware]
	MarketWareEdge            = Edge[*markets.Ware]
)
