package shop

import "math/big"

// Defined returns a price as the format defines it, without the whole-number form that At uses.
func (c *Curve) Defined(sold int) *big.Rat { return c.round(c.unrounded(sold)) }
