// Package templates holds the built-in batteries, one folder each.
package templates

import (
	"embed"
	"io/fs"
)

//go:embed all:*/*
var files embed.FS

// FS returns the built-in batteries.
func FS() fs.FS { return files }
