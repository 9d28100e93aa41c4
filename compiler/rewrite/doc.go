// Package rewrite is what passes change IR with: a walk that replaces instructions, a builder that
// folds them, cloning, inlining, the construction of SSA form, and spellings that several passes need.
package rewrite
