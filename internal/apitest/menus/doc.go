// Package menus tests shop menus, their texts and the shop commands through a running server.
package menus
