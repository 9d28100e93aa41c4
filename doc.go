// Package scoria holds the checks that concern the whole module. The driver is built from icd_export.
package scoria
