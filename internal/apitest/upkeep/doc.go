// Package upkeep tests backups, upgrades, pruning, erasure and key recovery through the whole program.
package upkeep
