package shop

import "github.com/lorekeep/lorekeep/internal/rules/shape"

func warnUnknownKeys(shape.Node, string) {}
