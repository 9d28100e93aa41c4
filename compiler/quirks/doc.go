// Package quirks keeps kernels clear of what drivers get wrong or do badly, with one file for each fault.
// Every workaround is right on every driver. The back end's table of features says which drivers need it.
package quirks
