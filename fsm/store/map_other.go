//go:build !linux

package store

const mapFlags = 0
